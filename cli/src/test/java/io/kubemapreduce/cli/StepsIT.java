package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The verbs on a local run of a job with steps. */
class StepsIT {
  private static final String JOB =
      """
      apiVersion: kubemapreduce.io/v1alpha1
      kind: MapReduceJob
      metadata: {name: chain}
      spec:
        steps:
          - name: both
            inputs: [{paths: [a.txt], mapper: cat}, {paths: [b.txt], mapper: tr a-z A-Z}]
            streaming: {}
            reduce: {partitions: 0}
            output: {path: early}
          - name: grow
            streaming: {mapper: sed s/$/!/}
            repeat: {rounds: 3}
        output: {path: out}
      """;

  @Test
  void aFileAndAnEarlierStepsFolderBothStandForTheJob(@TempDir Path directory) throws Exception {
    Files.writeString(directory.resolve("a.txt"), "one\n");
    Files.writeString(directory.resolve("b.txt"), "two\n");
    Files.writeString(directory.resolve("job.yaml"), JOB);

    Outcome run = KmrProcess.run(directory, "run", "job.yaml");
    KmrProcess.run(directory, "report", "early").assertSucceeded();
    Outcome replay =
        KmrProcess.run(directory, "replay", "early", "map2-00000", "--with", "job.yaml");

    assertThat(run.stderr())
        .contains("succeeded  steps 2/2", "  grow  succeeded  maps 4/4  reduces 3/3  rounds 3\n");
    assertThat(run.stdout())
        .matches("The result of both is in /.*/early\nThe result is in /.*/out\n");
    assertThat(KmrProcess.run(directory, "cat", "early").stdout()).isEqualTo("one\nTWO\n");
    assertThat(KmrProcess.run(directory, "cat", "job.yaml").stdout()).isEqualTo("TWO!!!\none!!!\n");
    assertThat(directory.resolve("early-report.html"))
        .content()
        .contains(">both<", ">grow<", "Loop: 3 rounds");
    replay.assertSucceeded();
    assertThat(replay.stderr()).contains("Replaying map2-00000 (step both) on ", "b.txt");
    Outcome later = KmrProcess.run(directory, "replay", "job.yaml", "reduce3r2-00000");
    later.assertSucceeded();
    assertThat(later.stderr()).contains("Replaying reduce3r2-00000 (step grow, round 2)");
  }
}
