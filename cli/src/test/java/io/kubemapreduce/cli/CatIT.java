package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code kmr cat} prints an output's records, however they are stored. */
class CatIT {
  private static final String JOB =
      """
      apiVersion: kubemapreduce.io/v1alpha1
      kind: MapReduceJob
      metadata: {name: pages}
      spec:
        input: {paths: [in], format: jsonLines, columns: [id, lang], splitSize: "22", skip: {records: 1}}
        streaming: {mapper: '%s'}
        reduce: {partitions: 0}
        output: {path: out, columns: [{name: id, type: long}, {name: lang}], %s}
      """;

  @TempDir private Path directory;

  @Test
  void parquetIsJsonLinesWithTheColumnsOfItsFolders() throws Exception {
    run("cat", "format: parquet, partitionBy: [lang]");

    assertThat(cat("./out").stdout())
        .isEqualTo(
            """
            {"id":2,"lang":"de"}
            {"id":1,"lang":"en"}
            {"id":3,"lang":"en"}
            """);
    assertThat(cat("job.yaml", "lang=de/").stdout()).isEqualTo("{\"id\":2,\"lang\":\"de\"}\n");
    assertThat(cat("job.yaml", "_bad").stdout()).contains("broken").hasLineCount(1);
    cat("job.yaml", "lang=e").assertEnded(1, "has no lang=e", "_bad, lang=de, lang=en");
  }

  @Test
  void csvHasItsHeaderOnce() throws Exception {
    run("cat", "format: csv, compression: gzip");

    assertThat(cat("./out").stdout()).isEqualTo("id,lang\n1,en\n2,de\n3,en\n");
  }

  @Test
  void aScriptsOwnFileIsPrintedOnlyByName() throws Exception {
    run("grep de && echo picture >\"${KMR_OUTPUT_DIR:?}/part-1.png\"; true", "format: csv");

    Outcome all = cat("./out");
    assertThat(all.stdout()).isEqualTo("id,lang\n2,de\n");
    assertThat(all.stderr()).contains("left out", "part-1.png");
    assertThat(cat("./out", "part-1.png").stdout()).isEqualTo("picture\n");
  }

  private void run(String mapper, String output) throws Exception {
    Files.writeString(
        directory.resolve("in"),
        """
        {"id":1,"lang":"en"}
        {"id":2,"lang":"de"}
        broken
        {"id":3,"lang":"en"}
        """);
    Files.writeString(directory.resolve("job.yaml"), JOB.formatted(mapper, output));
    KmrProcess.run(directory, "run", "job.yaml").assertSucceeded();
  }

  private Outcome cat(String job, String... path) throws Exception {
    return KmrProcess.run(
        directory, Stream.concat(Stream.of("cat", job), Stream.of(path)).toArray(String[]::new));
  }
}
