import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** wordcount|sort|join|fares-parquet|fares-json IN OUT TMP */
public class DuckJobs {
  static final String RAW = "delim '\t', quote '', escape '', header false";

  public static void main(String[] args) throws Exception {
    Path out = Files.createDirectories(Path.of(args[2]));
    try (Connection db = connect(args[3]);
        Statement sql = db.createStatement()) {
      if (args[0].equals("join")) {
        join(sql, args[1], out);
        return;
      }
      if (args[0].startsWith("fares")) {
        fares(sql, args[0].endsWith("json"), args[1], out);
        return;
      }
      sql.execute(
          "CREATE VIEW lines AS FROM read_csv("
              + quote(args[1] + "/part*")
              + ", columns = {line: 'VARCHAR'}, auto_detect = false, delim = '\t', quote = '', escape = '', header = false)");
      String[] parts;
      if (args[0].equals("wordcount")) {
        sql.execute(
            "CREATE TABLE counts AS SELECT word, count(*) FROM"
                + " (SELECT unnest(string_split(line, ' ')) AS word FROM lines) GROUP BY word HAVING word <> ''");
        parts =
            new String[] {
              "FROM counts WHERE hash(word) % 2 = 0", "FROM counts WHERE hash(word) % 2 = 1"
            };
      } else {
        ResultSet sample =
            sql.executeQuery("SELECT quantile_disc(line, 0.5) FROM (FROM lines LIMIT 10000)");
        sample.next();
        String pivot = quote(sample.getString(1));
        parts =
            new String[] {
              "FROM lines WHERE line < " + pivot + " ORDER BY line",
              "FROM lines WHERE line >= " + pivot + " ORDER BY line"
            };
      }
      for (int i = 0; i < parts.length; i++) {
        sql.execute(
            "COPY ("
                + parts[i]
                + ") TO "
                + quote(out.resolve("part-0000" + i).toString())
                + " (format csv, "
                + RAW
                + ")");
      }
    }
  }

  static Connection connect(String tmp) throws SQLException {
    var settings = new Properties();
    settings.put("threads", "2");
    settings.put("memory_limit", "4GiB");
    settings.put("temp_directory", tmp);
    settings.put("autoinstall_known_extensions", "false");
    settings.put("autoload_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  static void fares(Statement sql, boolean json, String in, Path out) throws SQLException {
    String reader =
        json
            ? "read_ndjson(%s, columns = {origin: 'VARCHAR', cents: 'BIGINT'})"
            : "read_parquet(%s)";
    sql.execute(
        "COPY (SELECT origin, sum(cents) FROM %s GROUP BY origin) TO %s (format csv, %s)"
            .formatted(reader.formatted(quote(in + "/part*")), quote(out + "/part-00000"), RAW));
  }

  static void join(Statement sql, String in, Path out) throws SQLException {
    sql.execute("SET preserve_insertion_order = false");
    sql.execute(
        "COPY (SELECT id, name, quantity FROM "
            + csv(in + "/orders", "id: 'BIGINT', product: 'INT', quantity: 'INT'")
            + " LEFT JOIN "
            + csv(in + "/products", "product: 'INT', name: 'VARCHAR'")
            + " USING (product)) TO "
            + quote(out.toString())
            + " (format csv, header false, per_thread_output, filename_pattern 'part-{i}')");
  }

  static String csv(String folder, String columns) {
    return "read_csv(%s, columns = {%s}, auto_detect = false, header = true, quote = '\"')"
        .formatted(quote(folder + "/part*"), columns);
  }

  static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
