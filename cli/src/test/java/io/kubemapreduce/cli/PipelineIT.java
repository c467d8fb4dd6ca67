package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineIT {
  @TempDir private Path directory;

  @BeforeEach
  void writeInput() throws IOException {
    Files.writeString(directory.resolve("text"), "b\na\nb\n");
  }

  @Test
  void eachJobReadsWhatTheOneBeforeItWrote() throws Exception {
    write(job("upper", "unique", "tr a-z A-Z"), job("unique", null, "sort -u"));

    KmrProcess.run(directory, "run", "jobs.yaml").assertSucceeded();

    assertThat(KmrProcess.run(directory, "cat", "jobs.yaml#upper").stdout()).isEqualTo("A\nB\n");
    KmrProcess.run(directory, "cat", "jobs.yaml").assertEnded(2, "upper, unique", "jobs.yaml#NAME");
  }

  @Test
  void aFailureHoldsBackOnlyTheJobsThatComeAfterIt() throws Exception {
    write(
        job("broken", null, "exit 3"),
        job("next", "broken", "cat"),
        job("last", "next", "cat"),
        job("apart", null, "cat"));

    Outcome outcome = KmrProcess.run(directory, "run", "jobs.yaml");

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.stderr())
        .contains("next does not run, because broken", "last does not run, because next");
    assertThat(directory.resolve("next")).doesNotExist();
    assertThat(directory.resolve("apart/_SUCCESS")).exists();
  }

  @Test
  void afterAFixOnlyTheRestRuns() throws Exception {
    String first = job("unique", null, "echo ran >>" + directory.resolve("runs") + "; sort -u");
    write(first, job("upper", "unique", "exit 3"));
    assertThat(kmr("run jobs.yaml").stderr())
        .contains("kmr replay jobs.yaml#upper", "  upper   failed");
    write(first, job("upper", "unique", "tr a-z A-Z"));
    assertThat(kmr("run jobs.yaml").stderr()).contains("--overwrite", "  upper   did not run");

    Outcome resumed = kmr("run jobs.yaml --resume");

    resumed.assertSucceeded();
    assertThat(resumed.stderr()).endsWith("Jobs:\n  unique  found done\n  upper   succeeded\n");
    assertThat(directory.resolve("runs")).hasContent("ran");
    assertThat(kmr("cat jobs.yaml#unique").stdout()).isEqualTo("a\nb\n");
    assertThat(kmr("cat jobs.yaml#upper").stdout()).isEqualTo("A\nB\n");
    kmr("report jobs.yaml#unique").assertSucceeded();
    kmr("replay jobs.yaml#unique map-00000").assertSucceeded();
  }

  @Test
  void newInputRunsTheJobsThatItReaches() throws Exception {
    Files.writeString(directory.resolve("other"), "x\n");
    write(
        job("unique", null, "sort -u"),
        job("upper", "unique", "tr a-z A-Z"),
        job("apart", null, "cat").replace("[text]", "[other]"));
    kmr("run jobs.yaml").assertSucceeded();
    Files.writeString(directory.resolve("text"), "b\nc\nb\n");

    Outcome refused = kmr("run jobs.yaml --resume");
    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.stderr()).contains("--overwrite", "  unique  failed");
    assertThat(kmr("cat jobs.yaml#upper").stdout()).isEqualTo("A\nB\n");

    assertThat(kmr("run jobs.yaml --resume --overwrite").stderr())
        .endsWith("  unique  succeeded\n  upper   succeeded\n  apart   found done\n");
    assertThat(kmr("cat jobs.yaml#upper").stdout()).isEqualTo("B\nC\n");
    assertThat(kmr("run jobs.yaml --resume").stderr())
        .endsWith("  unique  found done\n  upper   found done\n  apart   found done\n");
  }

  @Test
  void aPickedJobRunsAloneWithItsParameters() throws Exception {
    write(
        job("never", null, "exit 3"),
        job("picked", "never", "test $DAY = 1 && sed s/./$DAY/")
            .replace("[never]}", "[text]}")
            .replace("path: picked", "path: 'day-$(DAY)'"));

    kmr("run jobs.yaml#picked -p DAY=1 --check").assertSucceeded();
    kmr("run jobs.yaml#picked -p DAY=1").assertSucceeded();

    assertThat(kmr("cat jobs.yaml#picked -p DAY=1").stdout()).isEqualTo("1\n1\n1\n");
    assertThat(kmr("cat ./day-1 -p DAY=1").stderr()).contains("-p is for a job's file");
    assertThat(kmr("run jobs.yaml#picked -p DAY=2").stderr())
        .contains("kmr replay jobs.yaml#picked -p DAY=2");
    kmr("replay jobs.yaml#picked -p DAY=2").assertEnded(1, "failed");
    kmr("replay ./day-2 --with jobs.yaml#picked -p DAY=1").assertSucceeded();
  }

  private Outcome kmr(String line) throws Exception {
    return KmrProcess.run(directory, line.split(" "));
  }

  private void write(String... jobs) throws IOException {
    Files.writeString(directory.resolve("jobs.yaml"), String.join("---\n", jobs));
  }

  /** The job writes a folder of its own name, and reads that of the job before it. */
  private static String job(String name, String after, String mapper) {
    return """
        apiVersion: kubemapreduce.io/v1alpha1
        kind: MapReduceJob
        metadata: {name: %1$s}
        spec:
          after: [%2$s]
          input: {paths: [%3$s]}
          streaming: {mapper: %4$s}
          output: {path: %1$s}
          maxAttempts: 1
        """
        .formatted(name, after == null ? "" : after, after == null ? "text" : after, mapper);
  }
}
