import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Seeded bicycle trips in ten columns, as DuckDB writes them by default: parquet|json SIZE_MB DIR.
 * A few of the 4,096 stations have most of the trips.
 */
public class Trips {
  static final long FILE_BYTES = 128 << 20;
  static final long SAMPLE_ROWS = 500_000;

  /** Each draw is a hash of the row's number, so that threads do not change the data. */
  static final String MACROS =
      """
      CREATE MACRO draw(i, n) AS hash(i * 16 + n) / 2 ** 64;
      CREATE MACRO street(n) AS
        ['Maple', 'Harbour', 'Mill', 'Church', 'Orchard', 'Market', 'Union', 'Château'][n % 8 + 1]
        || [' St', ' Road', ' Lane', ' Square', ' Bridge', ' Park', ' Hill', ' Quay'][n // 8 % 8 + 1]
        || ' & ' || (n // 64 + 1) || ' Ave';
      CREATE MACRO station(share) AS street(floor(4096 * share ** 3)::INT);
      CREATE MACRO trips(first, count) AS TABLE
        SELECT
          i AS id,
          TIMESTAMP '2022-01-01' + to_milliseconds(i * 1000 + floor(1000 * draw(i, 0))::INT) AS started,
          printf('%016x', hash(floor(2e6 * draw(i, 1))::INT)) AS rider,
          station(draw(i, 2)) AS origin,
          station(draw(i, 3)) AS destination,
          (60 - 800 * ln(1 - draw(i, 4)))::INT AS seconds,
          round(seconds * (2 + 4 * draw(i, 5)) / 1000, 2) AS km,
          (100 + seconds * 0.4 + 50 * draw(i, 6))::BIGINT AS cents,
          ['card', 'wallet', 'pass', NULL][1 + floor(4 * draw(i, 7) ** 2)::INT] AS payment,
          draw(i, 8) < 0.3 AS electric
        FROM range(first, first + count) AS numbers(i)
      """;

  public static void main(String[] args) throws Exception {
    String format = args[0];
    long bytes = Long.parseLong(args[1]) << 20;
    Path dir = Files.createDirectories(Path.of(args[2]));
    try (Connection db = DuckJobs.connect(dir + ".tmp");
        Statement sql = db.createStatement()) {
      sql.execute(MACROS);
      Path sample = dir.resolve("sample");
      long next = 100_000_000;
      write(sql, format, next, SAMPLE_ROWS, sample);
      long sampleBytes = Files.size(sample);
      Files.delete(sample);
      for (int file = 0; file * FILE_BYTES < bytes; file++) {
        long rows = Math.min(FILE_BYTES, bytes - file * FILE_BYTES) * SAMPLE_ROWS / sampleBytes;
        write(sql, format, next, rows, dir.resolve("part-%05d.%s".formatted(file, format)));
        next += rows;
      }
    }
  }

  static void write(Statement sql, String format, long first, long rows, Path file)
      throws SQLException {
    sql.execute(
        "COPY (FROM trips(%d, %d)) TO %s (format %s)"
            .formatted(first, rows, DuckJobs.quote(file.toString()), format));
  }
}
