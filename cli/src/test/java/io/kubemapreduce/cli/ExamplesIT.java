package io.kubemapreduce.cli;

import static io.kubemapreduce.cli.KmrProcess.EXAMPLES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExamplesIT {
  @TempDir private Path directory;

  static List<String> examples() throws IOException {
    try (Stream<Path> folders = Files.list(EXAMPLES)) {
      return folders
          .filter(folder -> Files.exists(folder.resolve("job.yaml")))
          .map(folder -> folder.getFileName().toString())
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  void givesTheExpectedPartFiles(String name) throws Exception {
    Path example = copyOf(name);

    Outcome outcome = KmrProcess.run(directory, "run", name + "/job.yaml");

    outcome.assertSucceeded();
    Path output = example.resolve("output").toRealPath();
    Path result = name.equals("nightly") ? output.resolve("2026-03") : output;
    assertThat(outcome.stdout()).isEqualTo("The result is in " + result + "\n");
    assertThat(partFiles(output)).isNotEmpty().isEqualTo(partFiles(example.resolve("expected")));
    assertThat(result.resolve("_SUCCESS")).exists();
  }

  @Test
  void theSecondNightMapsOnlyItsOwnDayAndAnotherMonthHasItsOwnResult() throws Exception {
    Path example = copyOf("nightly");
    KmrProcess.run(example, "run", "job.yaml").assertSucceeded();
    String day = "07:00:00 GET /tides 200 1000\n07:00:09 GET /maps 200 7\n";
    Files.writeString(example.resolve("input/2026-03/04.log"), day);

    KmrProcess.run(example, "run", "job.yaml").assertSucceeded();
    KmrProcess.run(example, "run", "job.yaml", "-p", "MONTH=2026-04").assertSucceeded();

    assertThat(KmrProcess.run(example, "cat", "job.yaml").stdout())
        .isEqualTo("/\t15360\n/book\t310\n/fares\t120\n/maps\t7\n/tides\t3432\n");
    assertThat(Files.readString(example.resolve("output/2026-03/_SUCCESS")))
        .containsPattern("\"MAPS_REUSED\" ?: ?3\\b")
        .containsPattern("\"BYTES_READ\" ?: ?" + day.length() + "\\b");
    assertThat(example.resolve("output/2026-04/part-r-00000"))
        .hasContent("/book\t305\n/fares\t1460");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "awk -f max.awk", "awk -f max.awk | awk -f max.awk | awk -f max.awk"})
  void theScriptsMaximumDoesNotDependOnTheCombiner(String combiner) throws Exception {
    Path example = copyOf("max-temperature-script");
    Path job = example.resolve("job.yaml");
    Files.writeString(
        job, Files.readString(job).replaceAll("combiner: .*", "combiner: " + combiner));

    Outcome outcome = KmrProcess.run(directory, "run", job.toString());

    assertThat(outcome.stderr()).contains("maps 2/2");
    assertThat(Files.readAllLines(example.resolve("output/part-r-00000"))).contains("1950\t25");
  }

  @Test
  void theCheckPassesAMeanOfTotalsAndCatchesAMeanOfMeans() throws Exception {
    Path totals = copyOf("mean-temperature");
    Path means = copyOf("max-temperature-script");
    // The script keeps its name, and stays both the combiner and the reducer.
    Files.writeString(
        means.resolve("max.awk"),
        """
        $1 == 1950 { sum += $2; count++ }
        END { if (count) print "1950\\t" sum / count }
        """);

    Outcome right = KmrProcess.run(directory, "run", "--check", totals + "/job.yaml");
    Outcome wrong = KmrProcess.run(directory, "run", "--check", means + "/job.yaml");

    right.assertSucceeded();
    assertThat(right.stdout()).isEqualTo("The answer is the same each time.\n");
    wrong.assertEnded(1, "\"1950\"", "\"14\" with no combiner", "\"15\" with the combiner once");
    assertThat(totals.resolve("output")).doesNotExist();
    assertThat(means.resolve("output")).doesNotExist();
  }

  /** Leaves out any output from a run in the checkout. */
  private Path copyOf(String name) throws IOException {
    Path source = EXAMPLES.resolve(name);
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.filter(file -> !file.startsWith(source.resolve("output"))).toList()) {
        Files.copy(file, directory.resolve(EXAMPLES.relativize(file)));
      }
    }
    return directory.resolve(name);
  }

  private static Map<Path, String> partFiles(Path folder) throws IOException, SQLException {
    Map<Path, String> parts = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file :
          files.filter(any -> any.getFileName().toString().startsWith("part-")).toList()) {
        boolean isParquet = file.toString().endsWith(".parquet");
        parts.put(folder.relativize(file), isParquet ? rowsOf(file) : Files.readString(file));
      }
    }
    return parts;
  }

  /** Returns a sorted line for each row, with its columns' names and types, as DuckDB sees them. */
  private static String rowsOf(Path parquet) throws SQLException {
    String query =
        "SELECT string_agg(typeof(t) || t, chr(10) ORDER BY t) FROM read_parquet(?, hive_partitioning = false) t";
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement sql = db.prepareStatement(query)) {
      sql.setString(1, parquet.toString());
      ResultSet rows = sql.executeQuery();
      rows.next();
      return rows.getString(1);
    }
  }
}
