package io.kubemapreduce.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerNeedsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      streaming: {mapper: cat}                                | false
      steps: [{name: a}]                                      | false
      steps: [{name: a}, {name: b, inputs: [{paths: [p]}]}]   | false
      steps: [{name: a, reduce: {partitions: 2}}]             | true
      steps: [{name: a, repeat: {rounds: 2}}]                 | true
      steps: [{name: a}, {name: b}]                           | true
      steps: [{name: a}, {name: b, inputs: [{step: a}]}]      | true
      """)
  void onlyAJobThatShufflesNeedsReducePods(String program, boolean needs) throws IOException {
    JobSpec spec = spec("reduce: {partitions: 0}, " + program);

    assertThat(WorkerNeeds.roles(spec).contains(Role.REDUCE)).isEqualTo(needs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      input: {paths: [s3://a]}                                               | false
      input: {paths: [s3://a], cache: true}                                  | true
      steps: [{inputs: [{paths: [s3://a]}]}, {inputs: [{step: a}]}]          | false
      steps: [{inputs: [{paths: [s3://a]}]}, {inputs: [{paths: [node://a]}]}] | true
      steps: [{inputs: [{paths: [s3://a], cache: true}]}]                    | true
      """)
  void anyInputMayLieOnNodes(String fields, boolean lies) throws IOException {
    assertThat(WorkerNeeds.hasInputOnNodes(spec(fields))).isEqualTo(lies);
  }

  @Test
  void reducePodsLeaveOutputOnlyWithSteps() throws Exception {
    ObservedPod mapper = Fixtures.worker("map-0", 1, "");
    ObservedPod reducer =
        Fixtures.withStatus(
            Fixtures.PODS.worker(Fixtures.job(""), WorkerRequest.early(Role.REDUCE), 1, ""), "");

    assertThat(WorkerNeeds.leavesOutput(spec(""), mapper)).isTrue();
    assertThat(WorkerNeeds.leavesOutput(spec("reduce: {partitions: 0}"), mapper)).isFalse();
    assertThat(WorkerNeeds.leavesOutput(spec(""), reducer)).isFalse();
    assertThat(WorkerNeeds.leavesOutput(spec("steps: [{name: a}, {name: b}]"), reducer)).isTrue();
  }

  private static JobSpec spec(String fields) throws IOException {
    return new YAMLMapper().readValue("{" + fields + "}", JobSpec.class);
  }
}
