package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Jobs with several steps. */
@ExtendWith(TestbedExtension.class)
@Execution(ExecutionMode.CONCURRENT)
class StepsIT {
  @Test
  void stepsShareOneSetOfPodsAndLeaveOnlyTheirOutputs(Testbed testbed) throws Exception {
    Bucket bucket = testbed.bucket("steps");
    bucket.put("in", "3\n4\n");
    bucket.put("seed", "0\n");
    AppliedJob job =
        testbed.apply(
            "steps",
            Testbed.STORAGE
                + """
    input: {paths: ['s3://steps/seed']}
    steps:
      - {name: total, streaming: {mapper: cat}, output: {path: 's3://steps/before'}}
      - name: add
        inputs: [{paths: ['s3://steps/in']}]
        files: [{name: total, step: total}]
        streaming: {mapper: "cat total - | awk '{ sum += $1 } END { print sum }'"}
        repeat: {from: total, rounds: 7}
      - {name: show, streaming: {mapper: sed s/^/=/}, reduce: {partitions: 0}}
    output: {path: 's3://steps/out'}
    """);

    JobStatus status = job.awaitSuccess();

    assertThat(bucket.outputLines("out")).containsExactly("=49");
    assertThat(bucket.outputLines("before")).containsExactly("42");
    assertThat(bucket.keys(""))
        .allMatch(key -> key.matches("in|seed|(out|before)/(part-.*|_SUCCESS|_kmr/.*/history)"));
    assertThat(status.steps())
        .extracting("name", "phase", "round")
        .containsExactly(
            tuple("total", Phase.SUCCEEDED, 7),
            tuple("add", Phase.SUCCEEDED, 7),
            tuple("show", Phase.SUCCEEDED, null));
    assertThat(status.maps().succeeded()).isEqualTo(15);
    assertThat(job.pods("map")).hasSize(1);
    assertThat(job.pods("reduce")).hasSize(1);
  }

  @Test
  void aFailureNamesItsStepAndRound(Testbed testbed) throws Exception {
    testbed.bucket("bad-round").put("in", "line\n");
    AppliedJob job =
        testbed.apply(
            "bad-round",
            Testbed.STORAGE
                + Specs.paths("bad-round")
                + """
    maxAttempts: 1
    steps:
      - {name: first, streaming: {mapper: cat}}
      - {name: again, streaming: {mapper: cat, reducer: 'cat; echo oops >&2; [ $KMR_ROUND != 7 ]'}, repeat: {rounds: 9}}
    """);

    assertThat(job.awaitFailure()).contains("step again, round 7", "oops");
    assertThat(job.status().steps())
        .extracting("phase")
        .containsExactly(Phase.SUCCEEDED, Phase.FAILED);
    assertThat(testbed.bucket("bad-round").keys("out"))
        .singleElement()
        .asString()
        .endsWith("/history");
    assertThat(
            Command.kmr(testbed.environment(), List.of("logs", "--failed", "bad-round")).orFail())
        .contains("oops");
  }
}
