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
    KmrProcess.run(directory, "cat", "jobs.yaml").assertEnded(1, "unique, upper", "jobs.yaml#NAME");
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
