import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;

/** Prints the compressed bytes of some columns, as Parquet's footers give them: DIR COLUMN... */
public class ColumnBytes {
  public static void main(String[] args) throws Exception {
    String query =
        "SELECT sum(total_compressed_size) FROM parquet_metadata(?) WHERE path_in_schema = ?";
    long bytes = 0;
    try (Connection db = DuckJobs.connect(System.getProperty("java.io.tmpdir"));
        PreparedStatement sql = db.prepareStatement(query)) {
      sql.setString(1, args[0] + "/part*");
      for (int i = 1; i < args.length; i++) {
        sql.setString(2, args[i]);
        ResultSet sum = sql.executeQuery();
        sum.next();
        bytes += sum.getLong(1);
      }
    }
    System.out.println(bytes);
  }
}
