package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static io.kubemapreduce.runtime.runner.local.Sql.OUTPUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionByTest {
  @TempDir private Path directory;
  private JobRunner jobs;
  private Sql sql;

  @BeforeEach
  void prepare() {
    jobs = new JobRunner(directory);
    sql = new Sql(directory);
  }

  private static final String MAP_ONLY = "reduce: {partitions: 0}\n";

  @Test
  void noValueLeavesItsFolderOrHides() throws Exception {
    jobs.write("in/a", "../..\t1\n\t2\n_x\t3\n50% a=b*\t4\nx._COPYING_\t5\n");

    jobs.output(script("cat") + byKey("format: parquet") + "reduce: {partitions: 1}");

    assertThat(
            jobs.parts().keySet().stream().map(name -> name.replace("/part-r-00000.parquet", "")))
        .containsExactlyInAnyOrder(
            "k=..%2F..",
            "k=__HIVE_DEFAULT_PARTITION__", "k=_x", "k=50%25 a%3Db%2A", "k=x._COPYING%5F");
    assertThat(sql.query("FROM " + OUTPUT + " ORDER BY n"))
        .containsExactly("1|../..", "2|NULL", "3|_x", "4|50% a=b*", "5|x._COPYING_");
    assertThat(
            sql.query(
                "SELECT DISTINCT path_in_schema FROM parquet_metadata('DIR/out/*/*.parquet')"))
        .containsExactly("n");
  }

  @Test
  void aValueTooLongForAFolderIsNamed() throws Exception {
    jobs.write("in/a", "/".repeat(85) + "\t1\n");

    assertThat(jobs.failure(script("cat") + byKey("format: csv")))
        .contains("column k cannot name a folder with \"///");
  }

  @Test
  void namedOutputsArePartitionedTooAndTheRootStaysEmpty() throws Exception {
    jobs.write("in/a", "good\ta\t1\ngood\tb\t2\n");

    jobs.output(
        script("cat", "namedOutputs: true") + byKey("format: csv") + "reduce: {partitions: 4}");

    assertThat(jobs.parts().keySet().stream().map(name -> name.replaceAll("\\d", "")))
        .containsExactly("good/k=a/part-r-", "good/k=b/part-r-");
    assertThat(jobs.parts().values()).containsExactly("n\n1\n", "n\n2\n");
    assertThat(jobs.filesIn("out/_kmr")).singleElement().asString().endsWith("history");
  }

  @Test
  void jsonLosesOnlyThePartitionsMembers() throws Exception {
    jobs.write(
        "in/a",
        "{\"k\":1}\n { \"a\": 1e3 , \"k\": 1, \"b\": {\"k\": \", \"} }\n{\"a\":\"\\u00e9,\",\"k\":1}\n{\"a\":[]}\n");

    jobs.output(
        script("cat", "prints: json") + MAP_ONLY + "output: {format: jsonLines, partitionBy: [k]}");

    assertThat(jobs.parts())
        .isEqualTo(
            Map.of(
                "k=1/part-m-00000",
                    "{}\n{\"a\": 1e3,\"b\": {\"k\": \", \"}}\n{\"a\":\"\\u00e9,\"}\n",
                "k=__HIVE_DEFAULT_PARTITION__/part-m-00000", "{\"a\":[]}\n"));
  }

  @Test
  void aJavaRecordNeedsNoColumns() throws Exception {
    jobs.write("in/a", "1950\t22\n");
    String job = JobRunner.java(OutputFormatsTest.Readings.class);

    assertThat(jobs.failure(job + "output: {format: csv, partitionBy: [yaer]}"))
        .contains("yaer", "(year, degrees)");
    jobs.output(job + "output: {format: csv, partitionBy: [year]}");
    assertThat(jobs.parts()).isEqualTo(Map.of("year=1950/part-r-00000", "22\n"));
  }

  @Test
  void aLoopsLastRoundIsPartitioned() throws Exception {
    jobs.write("in/a", "a\t0\n");

    jobs.output(
        byKey("format: parquet")
            + """
            steps:
              - name: count
                streaming: {mapper: cat, reducer: "awk '{print $1 \\"\\\\t\\" $2 + 1}'"}
                reduce: {partitions: 3}
                repeat: {rounds: 3}
            """);

    assertThat(jobs.parts().keySet()).singleElement().asString().startsWith("k=a/");
    assertThat(sql.query("FROM " + OUTPUT)).containsExactly("3|a");
  }

  /** There are more rows than the spool keeps in memory, and more folders than are streamed. */
  @ParameterizedTest
  @CsvSource({"'format: parquet', .parquet", "'format: csv, compression: gzip', .gz"})
  void everyFolderGetsAllOfItsRowsInOrder(String format, String extension) throws Exception {
    jobs.write("in/a", "x\n");

    jobs.output(
        script("seq 100000 | awk '{printf \"%d\\t%d\\t%0100d\\n\", $1 % 100, $1, 0}'")
            + MAP_ONLY
            + byKey(format).replace("long}", "long}, {name: padding}"));

    String table =
        (extension.equals(".gz") ? "read_csv" : "read_parquet")
            + "('DIR/out/*/*"
            + extension
            + "')";
    assertThat(jobs.parts()).hasSize(100);
    assertThat(sql.query("SELECT count(*), sum(n) FROM " + table + " WHERE n % 100 = k"))
        .containsExactly("100000|5000050000");
    assertThat(
            sql.query("SELECT n FROM " + table + " WHERE k = 99").stream()
                .map(Long::valueOf)
                .toList())
        .hasSize(1000)
        .isSorted();
  }

  @Test
  void aTaskMayWriteToTenThousandFolders() throws Exception {
    jobs.write("in/a", "x\n");

    assertThat(
            jobs.failure(
                script("seq 10001 | sed 's/$/\\t1/'") + MAP_ONLY + byKey("format: parquet")))
        .contains("10000 folders, and k=10001/ is one more");
  }

  private static String byKey(String settings) {
    return "output: {%s, columns: [{name: k}, {name: n, type: long}], partitionBy: [k]}\n"
        .formatted(settings);
  }
}
