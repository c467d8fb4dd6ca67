package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.stream.IntStream;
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
        Arguments.of(output + Specs.CAT, "must have input and output"),
        Arguments.of(output + Specs.CAT + "input: {paths: [/etc/passwd]}", "spec.input.paths"),
        Arguments.of(
            output + Specs.CAT + "input: {paths: ['s3://unused/in'], splitSize: 0}",
            "spec.input.splitSize"),
        Arguments.of(
            output + Specs.CAT + "input: {paths: ['s3://unused/in'], splitSize: big}",
            "spec.input.splitSize"));
  }

  static Stream<Arguments> badFormats() {
    return Stream.of(
        Arguments.of(withInput("format: cvs"), "spec.input.format"),
        Arguments.of(withInput("separator: ';;'"), "spec.input.separator"),
        Arguments.of(withInput("separator: '\"'"), "spec.input.separator"),
        Arguments.of(withInput("separator: '§'"), "spec.input.separator"),
        Arguments.of(withInput("maxRecordSize: 0"), "spec.input.maxRecordSize"),
        Arguments.of(
            withInput("splitSizes: [{path: 's3://unused/in', size: 64m}]"),
            "spec.input.splitSizes[0].size"),
        Arguments.of(withOutput("format: json"), "spec.output.format"),
        Arguments.of(withOutput("compression: zip"), "spec.output.compression"));
  }

  static Stream<Arguments> badShuffles() {
    String mapOnly = "reduce: {partitions: 0}";
    return Stream.of(
        Arguments.of(withStreaming("aggregate: sum, reducer: cat"), "takes the place of"),
        Arguments.of(withStreaming("aggregate: sum, combiner: cat"), "takes the place of"),
        Arguments.of(withStreaming("aggregate: sum, sort: [{field: 2}]"), "only key fields"),
        Arguments.of(withStreaming("keyFields: 2, partitionFields: 3"), "more than keyFields"),
        Arguments.of(withStreaming("aggregate: sum") + mapOnly, "cannot be 0"),
        Arguments.of(withStreaming("sort: [{field: 1}]") + mapOnly, "cannot be 0"),
        Arguments.of(
            PATHS + Specs.CAT + "reduce: {partitioner: range}", "spec.reduce.partitioner"));
  }

  static Stream<Arguments> badReruns() {
    String replacing =
        "input: {paths: ['s3://unused/in']}\noutput: {path: 's3://unused/out', mode: replace}\n";
    String hadoop = "streaming: {mapper: cat, dialect: hadoop}\n";
    return Stream.of(
        Arguments.of(withOutput("mode: append"), "spec.output.mode"),
        Arguments.of(PATHS + Specs.CAT + "incremental: true", "needs mode: replace in spec.output"),
        Arguments.of(PATHS + hadoop + "incremental: true", "cannot be true with hadoop"),
        Arguments.of(replacing + hadoop, "cannot be replace with the dialect hadoop"),
        Arguments.of(
            replacing
                + "incremental: true\nsteps: [{name: a, java: {class: A}, output: {path: 's3://unused/a'}}, {name: b, java: {class: B}}]",
            "since the job is incremental; see the step a"));
  }

  static Stream<Arguments> badSteps() {
    return Stream.of(
        Arguments.of(withStep("name: a"), "must not repeat a step name; see the step a"),
        Arguments.of(
            withStep("name: b, inputs: [{step: c}]"),
            "only earlier steps as inputs; see the step b"),
        Arguments.of(
            withStep("name: b, files: [{name: f, step: b}]"),
            "only earlier steps as files; see the step b"),
        Arguments.of(
            withStep("name: b, repeat: {from: c, rounds: 2}"), "or an earlier one; see the step b"),
        Arguments.of(
            withStep("name: b, repeat: {from: a, rounds: 2}"), "nest or overlap; see the step b"),
        Arguments.of(
            withStep("name: b, inputs: [{paths: [in]}]"), "plain paths work only with kmr run"),
        Arguments.of(
            withStep("name: b, inputs: [{paths: ['s3://unused'], splitSize: 0}]"),
            "spec.steps[1].inputs[0].splitSize"),
        Arguments.of(
            PATHS + "steps: [{name: a, streaming: {reducer: cat}}]",
            "spec.steps[0].streaming.mapper"),
        Arguments.of(PATHS + "streaming: {reducer: cat}", "spec.streaming.mapper"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource({"badSpecs", "badFormats", "badShuffles", "badSteps", "badReruns"})
  void refusesByField(String spec, String complaint, Testbed testbed) {
    Command.Result result = testbed.kubectl().apply(Testbed.jobYaml("default", "refused", spec));

    assertThat(result.output()).contains(complaint);
    assertThat(result.exitCode()).isNotZero();
  }

  @Test
  void acceptsWhatIsJustWithinTheRules(Testbed testbed) {
    String spec =
        Testbed.storageWith("never-created")
            + """
        input: {paths: ['s3://unused/in'], format: csv, separator: "\\t", maxRecordSize: 1Mi}
        streaming: {mapper: cat, aggregate: sum, keyFields: 2, partitionFields: 2, sort: [{field: 2}]}
        output: {path: 's3://unused/out', format: org.example.Writer}
        """;

    Command.Result result = testbed.kubectl().apply(Testbed.jobYaml("default", "within", spec));

    assertThat(result.orFail()).contains("within created");
    testbed.job("default", "within").delete();
  }

  /** The API server also limits what rules cost when they run. */
  @Test
  void acceptsTheLargestGraphOfSteps(Testbed testbed) {
    StringBuilder spec =
        new StringBuilder(PATHS + "suspend: true\nsteps:\n- {name: s0, java: {class: A}}\n");
    for (int step = 1; step < 32; step++) {
      String read = "{name: n%d, step: s" + (step - 1) + "}";
      spec.append(
          "- {name: s%d, java: {class: A}, inputs: %s, files: %s, repeat: {from: s%1$d, rounds: 1000}}\n"
              .formatted(
                  step,
                  IntStream.range(0, 16).mapToObj(read::formatted).toList(),
                  IntStream.range(0, 32).mapToObj(read::formatted).toList()));
    }

    Command.Result result =
        testbed.kubectl().apply(Testbed.jobYaml("default", "largest", spec.toString()));

    assertThat(result.orFail()).contains("largest created");
    testbed.job("default", "largest").delete();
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

    assertThat(result.output()).contains("only suspend, the parallelisms");
    job.delete();
  }

  /** The step stands between the loop a and the step c. */
  private static String withStep(String fields) {
    return PATHS
        + "steps: [{name: a, java: {class: A}, repeat: {rounds: 2}}, {java: {class: B}, "
        + fields
        + "}, {name: c, java: {class: C}}]";
  }

  private static String withInput(String field) {
    return Specs.CAT + PATHS.replace("/in']", "/in'], " + field);
  }

  private static String withOutput(String field) {
    return Specs.CAT + PATHS.replace("/out'", "/out', " + field);
  }

  private static String withStreaming(String fields) {
    return PATHS + "streaming: {mapper: cat, " + fields + "}\n";
  }
}
