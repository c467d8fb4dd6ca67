package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a failed local run to its cause, and to a fix. */
class DebuggingIT {
  private static final String JOB =
      """
      apiVersion: kubemapreduce.io/v1alpha1
      kind: MapReduceJob
      metadata: {name: picky}
      spec:
        input: {paths: [in.txt], splitSize: "4"}
        streaming: {mapper: "%s"}
        maxAttempts: 1
        output: {path: out}
      """;

  @Test
  void aFailedMapIsReportedAndReplayedAndThenMended(@TempDir Path directory) throws Exception {
    Files.writeString(directory.resolve("in.txt"), "one\ntwo\nbad\n");
    Files.writeString(directory.resolve("job.yaml"), JOB.formatted("! grep bad >&2"));
    Files.writeString(directory.resolve("mended.yaml"), JOB.formatted("cat"));
    assertThat(KmrProcess.run(directory, "run", "job.yaml").exitCode()).isOne();

    KmrProcess.run(directory, "report", "job.yaml").assertSucceeded();
    Outcome again = KmrProcess.run(directory, "replay", "job.yaml");
    Outcome mended = KmrProcess.run(directory, "replay", "out", "--with", "mended.yaml");

    assertThat(directory.resolve("picky-report.html"))
        .content()
        .contains("class=\"FAILED\" style", "class=\"error\"");
    again.assertEnded(1, "map-0000", "failed", "bad", "add --bisect");
    mended.assertSucceeded();
    assertThat(mended.stdout()).contains("MAP_INPUT_RECORDS 1");
    assertThat(directory.resolve("out")).isDirectoryNotContaining("glob:**part-*");
  }

  @Test
  void theHintAfterAFailedRunFindsTheReducersKey(@TempDir Path directory) throws Exception {
    Files.writeString(directory.resolve("in.txt"), "one\ntwo\nbad\n");
    String[] job = {
      "run",
      "--input",
      "in.txt",
      "--mapper",
      "cat",
      "--reducer",
      "! grep bad >&2",
      "--output",
      "out"
    };

    Outcome run = KmrProcess.run(directory, job);
    Files.writeString(
        directory.resolve("failed.yaml"),
        KmrProcess.run(directory, ObjectArrays.concat(job, "--dry-run")).stdout());
    Outcome found = KmrProcess.run(directory, "replay", "failed.yaml", "--bisect");

    run.assertEnded(
        1, "\"bad\"", "--dry-run > failed.yaml, and run: kmr replay failed.yaml --bisect");
    assertThat(found.exitCode()).isOne();
    assertThat(found.stdout()).startsWith("The reducer fails on this key:\n  bad\n");
    assertThat(found.stderr())
        .contains("Replaying reduce-00000", "maps 1/1")
        .containsOnlyOnce("bad\n");
  }
}
