package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The API server refuses a bad spec by itself. */
@ExtendWith(TestbedExtension.class)
class AdmissionIT {
  private static final String PATHS = Specs.paths("unused");

  static Stream<Arguments> badSpecs() {
    String output = "output: {path: 's3://unused/out'}\n";
    return Stream.of(
        Arguments.of(
            PATHS + Specs.CAT + "reduce: {partitons: 2}",
            "unknown field \"spec.reduce.partitons\""),
        Arguments.of(PATHS, "streaming"),
        Arguments.of(PATHS + Specs.CAT + Specs.WORD_COUNT, "exactly one"),
        Arguments.of(PATHS + Specs.CAT + "reduce: {partitions: -1}", "spec.reduce.partitions"),
        Arguments.of(
            PATHS + "streaming: {mapper: cat, reducer: cat}\nreduce: {partitions: 0}",
            "spec.reduce.partitions"),
        Arguments.of(
            PATHS + Specs.CAT + "files: [{name: ../up, content: x}]", "spec.files[0].name"),
        Arguments.of(
            PATHS + Specs.CAT + "map: {resources: {limits: {memory: lots}}}",
            "spec.map.resources.limits.memory"),
        Arguments.of(output + Specs.CAT, "spec.input: Required"),
        Arguments.of(output + Specs.CAT + "input: {paths: [/etc/passwd]}", "spec.input.paths"),
        Arguments.of(
            output + Specs.CAT + "input: {paths: ['s3://unused/in'], splitSize: 0}",
            "spec.input.splitSize"),
        Arguments.of(
            output + Specs.CAT + "input: {paths: ['s3://unused/in'], splitSize: big}",
            "spec.input.splitSize"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("badSpecs")
  void refusesByField(String spec, String complaint, Testbed testbed) {
    Command.Result result = testbed.kubectl().apply(Testbed.jobYaml("default", "refused", spec));

    assertThat(result.output()).contains(complaint);
    assertThat(result.exitCode()).isNotZero();
  }

  @Test
  void onlyParallelismCanChange(Testbed testbed) {
    String spec = Testbed.storageWith("never-created") + PATHS;
    AppliedJob job = testbed.apply("edited", spec + Specs.CAT);

    testbed.apply("edited", spec + Specs.CAT + "map: {parallelism: 3}");
    Command.Result result =
        testbed
            .kubectl()
            .apply(Testbed.jobYaml("default", "edited", spec + "streaming: {mapper: rev}"));

    assertThat(result.output()).contains("only map.parallelism and reduce.parallelism can change");
    job.delete();
  }
}
