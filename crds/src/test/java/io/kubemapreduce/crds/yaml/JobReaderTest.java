package io.kubemapreduce.crds.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubemapreduce.crds.job.ByteSize;
import io.kubemapreduce.crds.job.FileSpec;
import io.kubemapreduce.crds.job.InputSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.OutputSpec;
import io.kubemapreduce.crds.job.StreamingSpec;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class JobReaderTest {
  private static final String HEAD =
      """
      apiVersion: kubemapreduce.io/v1alpha1
      kind: MapReduceJob
      metadata: {name: test}
      spec:
      """;

  private static final String JOB =
      HEAD
          + """
            input: {paths: [in], splitSize: 16}
            streaming: {mapper: cat, reducer: uniq}
            output: {path: out}
          """;

  private static final String STEPS =
      HEAD
          + """
            input: {paths: [in]}
            output: {path: out}
            steps:
            - {name: a, streaming: {mapper: cat}}
            - {name: b, streaming: {mapper: cat}, repeat: {rounds: 2}}
          """;

  @TempDir private Path directory;

  @Test
  void readsASpec() throws Exception {
    JobSpec spec = read(JOB + "  reduce: {partitions: 3, resources: {limits: {cpu: 1}}}\n");

    assertThat(spec.input())
        .extracting(InputSpec::paths, InputSpec::splitSize)
        .containsExactly(List.of("in"), new ByteSize("16"));
    assertThat(spec.streaming())
        .extracting(StreamingSpec::mapper, StreamingSpec::combiner, StreamingSpec::reducer)
        .containsExactly("cat", null, "uniq");
    assertThat(spec.reduceOrDefault().partitionsOrDefault()).isEqualTo(3);
    assertThat(spec.output()).isEqualTo(OutputSpec.at("out"));
  }

  @Test
  void everyEditorsFileReadsTheSame() throws Exception {
    String clean = JOB + "  files:\n  - name: é.txt\n    content: |\n      a\n      b\n";
    JobSpec expected = read(clean);

    assertThat(expected.files())
        .containsExactly(new FileSpec("é.txt", "a\nb\n", null, null, null, null));
    assertThat(read(clean.replace("\n", "\r\n"))).isEqualTo(expected);
    assertThat(read("\uFEFF" + clean)).isEqualTo(expected);
    assertThat(read(clean.stripTrailing())).isEqualTo(expected);
    assertThat(read("---\n" + clean + "---\n# nothing more\n")).isEqualTo(expected);
    assertThat(read(clean.getBytes(UTF_16))).isEqualTo(expected);
  }

  @Test
  void parametersKeepTheirText() throws Exception {
    JobSpec spec = read(JOB + "  parameters: {A: 1.10, B: no, C: 007, D: 1e3, E: 2024-01-02}\n");

    assertThat(spec.parameters())
        .isEqualTo(Map.of("A", "1.10", "B", "no", "C", "007", "D", "1e3", "E", "2024-01-02"));
  }

  @Test
  void followsAliasesAndMerges() throws Exception {
    JobSpec spec =
        read(
            JOB
                + """
                  map: &pods {parallelism: 3}
                  reduce: {<<: *pods, partitions: 2}
                  parameters: {A: &same x, B: *same, <<: [{A: y, C: z}]}
                """);

    assertThat(spec.reduceOrDefault().parallelism()).isEqualTo(3);
    assertThat(spec.parameters()).isEqualTo(Map.of("A", "x", "B", "x", "C", "z"));
  }

  @Test
  void flagsReplacePathsThatAreMissingOrOnlyForAClusterAndAreChecked() throws Exception {
    String job = HEAD + "  input: {paths: ['node://logs']}\n  java: {class: a.B}\n";
    Path file = Files.writeString(file(), job);

    JobSpec spec = read(file, List.of("/a", "s3://b/c"), "/out");

    assertThat(spec.input().paths()).containsExactly("/a", "s3://b/c");
    assertThat(spec.output().path()).isEqualTo("/out");
    assertThatThrownBy(() -> read(file, List.of("node://logs"), "/out"))
        .hasMessageStartingWith("--input: the value is a node dataset");
    assertThatThrownBy(() -> read(file, List.of("/a"), ""))
        .hasMessageStartingWith("--output: the value must be a plain path");
  }

  @Test
  void aJobIsJudgedWithTheModeAndTheParametersThatItRunsWith() throws Exception {
    String yaml =
        JOB.replace("path: out", "path: out/$(DAY)")
            + "  incremental: true\n  parameters: {DAY: ''}\n";
    Path file = Files.writeString(file(), yaml);
    Function<Overrides, JobReader> reader =
        flags -> new JobReader(JobReader.Target.CLUSTER, List.of(), null, flags);

    assertThatThrownBy(() -> reader.apply(Overrides.NONE).read(file))
        .hasMessageContaining("job.yaml:8: spec.incremental needs mode: replace");
    assertThatThrownBy(() -> reader.apply(new Overrides(Map.of(), true)).read(file))
        .hasMessageEndingWith(
            "job.yaml:7: The parameter DAY cannot stand in the path out/$(DAY): its empty value would make an empty segment.");
    assertThat(
            reader
                .apply(new Overrides(Map.of("DAY", "1"), true))
                .read(file)
                .get(0)
                .spec()
                .outputPath()
                .resolve())
        .isEqualTo("out/1");
  }

  /** Each row's field takes the place of the valid job's, and is on line 5. */
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/refused-fields.txt", delimiterString = "=>", quoteCharacter = '`')
  void refusesABadField(String field, String sentence) {
    String name = field.substring(0, field.indexOf(':'));
    String others = JOB.substring(HEAD.length()).replaceAll("(?m)^  " + name + ":.*\n", "");

    assertThat(refusal(HEAD + "  " + field + "\n" + others)).isEqualTo("job.yaml:5: " + sentence);
  }

  @Test
  void needsExactlyOneProgram() {
    String sentence =
        "job.yaml:4: spec must have exactly one of streaming, java, hadoop and steps.";

    assertThat(refusal(JOB + "  java: {class: a.B}\n")).isEqualTo(sentence);
    assertThat(refusal(JOB.replaceAll("streaming: .*", "streaming:"))).isEqualTo(sentence);
  }

  @Test
  void refusesADocumentThatIsNotOneJob() {
    assertThat(refusal("apiVersion: v1\nkind: Secret\ndata: {}\n"))
        .isEqualTo("job.yaml:2: kind must be MapReduceJob, not Secret.");
    assertThat(refusal(JOB.replace("v1alpha1", "v1")))
        .startsWith("job.yaml:1: apiVersion must be kubemapreduce.io/v1alpha1");
    assertThat(refusal(JOB.replace("spec:", "sepc:")))
        .isEqualTo("job.yaml:4: sepc is not a known field; did you mean spec?");
    assertThat(refusal(HEAD)).isEqualTo("job.yaml:4: spec is required.");
    assertThat(refusal(JOB + "  output: {path: other}\n"))
        .isEqualTo("job.yaml:8: spec.output is already set on line 7.");
    assertThat(refusal(JOB + "---\n" + JOB))
        .isEqualTo("job.yaml:11: metadata.name must differ from every other job's.");
    assertThat(refusal("# nothing\n")).isEqualTo("job.yaml: the file holds no job.");
    assertThat(refusal("some words\n")).startsWith("job.yaml:1: the document must be a mapping");
  }

  @Test
  void refusesAFileThatIsNotReasonableYaml() {
    assertThat(refusal(JOB + "  parameters: {TOKEN: 'hunter2}\n"))
        .contains("this is not valid YAML", "from line 8")
        .doesNotContain("hunter2");
    assertThat(refusal(JOB + "  image: " + "[".repeat(10_000)))
        .startsWith("job.yaml:8: the YAML is nested too deep");
    assertThat(refusal(JOB + "#".repeat(1 << 20))).endsWith("may not be larger than 1 MiB.");
    assertThat(refusal(JOB + "\0")).endsWith("does not allow the character U+0000.");
    assertThatThrownBy(() -> read((JOB + "# é\n").getBytes(ISO_8859_1)))
        .hasMessageEndingWith("save it as UTF-8.");
    assertThatThrownBy(() -> read(directory.resolve("gone"), List.of(), null))
        .hasMessageEndingWith("gone: there is no such file.");
  }

  @Test
  void aPipelineIsOrderedByAfterAndOtherwiseAsWritten() throws Exception {
    Files.writeString(
        file(), step("c", "b, elsewhere") + step("d", "") + step("b", "a") + step("a", ""));

    assertThat(new JobReader(JobReader.Target.THIS_MACHINE, List.of(), null).read(file()))
        .extracting(JobDocument::name)
        .containsExactly("a", "b", "c", "d");
    assertThatThrownBy(() -> read(file(), List.of(), "/out")).hasMessageContaining("fit only one");
  }

  @Test
  void aCycleIsNamed() {
    assertThat(refusal(step("a", "b") + step("b", "c") + step("c", "b")))
        .isEqualTo("job.yaml:18: spec.after makes a cycle: b after c after b.");
  }

  @Test
  void aJobForAClusterKeepsWhatOnlyAClusterUses() throws Exception {
    Files.writeString(
        file(),
        HEAD
            + """
              input: {paths: ['node://logs']}
              java: {class: a.B}
              output: {path: 's3://b/out'}
              map:
                resources: {limits: {cpu: 0.5, memory: 1Gi}}
                podTemplate: {spec: {volumes: [{name: v, secret: {defaultMode: 0440, optional: true}}]}}
            """);

    JobSpec spec =
        new JobReader(JobReader.Target.CLUSTER, List.of(), null).read(file()).get(0).spec();

    assertThat(new String(Json.write(spec.map()), UTF_8))
        .contains("\"memory\":\"1Gi\"", "0.5", "\"defaultMode\":288", "\"optional\":true");
  }

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/refused-steps.txt", delimiterString = "=>", quoteCharacter = '`')
  void refusesABadStep(String step, String sentence) {
    assertThat(refusal(STEPS + "  - " + step + "\n")).isEqualTo("job.yaml:10: " + sentence);
  }

  @Test
  void flagsReplaceThePathsOfAJobWithSteps() throws Exception {
    JobSpec spec = read(Files.writeString(file(), STEPS), List.of("/a"), "/out");

    assertThat(spec.fileInputs()).flatExtracting(InputSpec::paths).containsExactly("/a");
    assertThat(spec.output().path()).isEqualTo("/out");
  }

  @Test
  void aFirstStepWithInputsTakesThePlaceOfTheJobsInput() throws Exception {
    String both = STEPS.replace("name: a,", "name: a, inputs: [{paths: [x], format: csv}],");
    String job = both.replace("  input: {paths: [in]}\n", "");

    assertThat(refusal(both))
        .isEqualTo("job.yaml:5: spec.input must be left out where the first step has inputs.");
    assertThat(read(job).fileInputs()).extracting(InputSpec::format).containsExactly("csv");
    assertThatThrownBy(() -> read(file(), List.of("/a"), null))
        .hasMessageStartingWith(
            "--input: this replaces spec.input.paths, but the job's first step has inputs");
  }

  @Test
  void aStepHasTheJobsPartitionsUnlessItSetsItsOwn() throws Exception {
    JobSpec spec =
        read(
            STEPS
                + "  - {name: c, java: {class: C}, reduce: {partitions: 0}}\n  reduce: {partitions: 3}\n");

    assertThat(spec.steps()).map(step -> spec.reduceOf(step).partitions()).containsExactly(3, 3, 0);
  }

  private static String step(String name, String after) {
    return "---\n" + JOB.replace("name: test", "name: " + name) + "  after: [" + after + "]\n";
  }

  private static JobSpec read(Path file, List<String> inputs, String output)
      throws InvalidJobException {
    return new JobReader(JobReader.Target.THIS_MACHINE, inputs, output).read(file).get(0).spec();
  }

  private String refusal(String yaml) {
    Exception refusal = catchThrowableOfType(InvalidJobException.class, () -> read(yaml));
    assertThat(refusal).as("the refusal of %s", yaml).isNotNull();
    return refusal.getMessage().replace(file().toString(), "job.yaml");
  }

  private JobSpec read(String yaml) throws IOException, InvalidJobException {
    return read(yaml.getBytes(UTF_8));
  }

  private JobSpec read(byte[] yaml) throws IOException, InvalidJobException {
    return read(Files.write(file(), yaml), List.of(), null);
  }

  private Path file() {
    return directory.resolve("job.yaml");
  }
}
