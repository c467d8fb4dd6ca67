package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFromFlagsIT {
  private static final String MAPPER = "awk -f words.awk # it's \"text\": {a}";

  @TempDir private Path directory;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.writeString(directory.resolve("in.txt"), "b a\nb\n");
    Files.writeString(
        directory.resolve("words.awk"), "{ for (i = 1; i <= NF; i++) print $i \"\\t1\" }\n");
  }

  @Test
  void runsWithTheScriptThatTheMapperNames() throws Exception {
    kmr("run", "--input", "in.txt", "--mapper", MAPPER, "--aggregate", "sum", "--output", "out")
        .assertSucceeded();

    assertThat(kmr("cat", "out").stdout()).isEqualTo("a\t1\nb\t2\n");
  }

  @Test
  void aDryRunPrintsAFileThatRunsTheSame() throws Exception {
    Outcome dryRun =
        kmr(
            "run",
            "--dry-run",
            "--input",
            "in.txt",
            "--mapper",
            MAPPER,
            "--reducer",
            "uniq",
            "--output",
            "out");
    assertThat(directory.resolve("out")).doesNotExist();
    Files.writeString(directory.resolve("job.yaml"), dryRun.stdout());

    kmr("run", "job.yaml").assertSucceeded();

    assertThat(directory.resolve("out/part-r-00000")).hasContent("a\t1\nb\t1\n");
  }

  @Test
  void aDryRunOfSubmitNeedsNoClusterAndHoldsTheScript() throws Exception {
    Outcome dryRun =
        kmr(
            "submit",
            "--dry-run",
            "--name",
            "words",
            "--input",
            "s3://b/in",
            "--mapper",
            MAPPER,
            "--output",
            "s3://b/out");

    dryRun.assertSucceeded();
    assertThat(dryRun.stdout())
        .contains("words", "s3://b/out", "content:", "print $i")
        .doesNotContain("from:");
  }

  @Test
  void oneLineWritesParquetAndAnotherSumsItsColumn() throws Exception {
    Files.writeString(directory.resolve("t.csv"), "n,note,lang\n1,x,en\n2,y,de\n3,z,en\n");

    kmr(("run --input t.csv --format csv --header --columns lang,n --mapper cat --output table"
                + " --output-format parquet --output-columns lang,n:long")
            .split(" "))
        .assertSucceeded();
    kmr("run --input table --format parquet --columns lang,n --mapper cat --aggregate sum --output out"
            .split(" "))
        .assertSucceeded();

    assertThat(kmr("cat", "out").stdout()).isEqualTo("de\t2\nen\t4\n");
  }

  @Test
  void aWrongValueIsNamed() throws Exception {
    kmr("run", "--input", "in.txt", "--mapper", "cat", "--aggregate", "summ", "--output", "out")
        .assertEnded(2, "the command line", "aggregate", "sum");
  }

  private Outcome kmr(String... arguments) throws IOException, InterruptedException {
    return KmrProcess.run(directory, arguments);
  }
}
