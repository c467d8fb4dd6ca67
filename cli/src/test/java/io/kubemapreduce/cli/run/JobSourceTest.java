package io.kubemapreduce.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.kubemapreduce.crds.job.FileSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.yaml.JobDocument;
import io.kubemapreduce.crds.yaml.JobReader;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class JobSourceTest {
  private static final String JOB = "--input in --output out --mapper cat ";

  private static final String STEPS =
      """
      metadata: {name: steps}
      spec:
        parameters: &shared {A: shared, B: shared}
        input: {paths: [in]}
        steps:
        - {name: a, streaming: {mapper: cat}, parameters: *shared, output: {path: early, mode: create}}
        - {name: b, streaming: {mapper: cat}}
        output: {path: late}
      """;
  private static final String PLAIN =
      """
      metadata: {name: plain}
      spec: {input: {paths: [in]}, streaming: {mapper: cat}, output: {path: out}}
      """;

  @CommandLine.Command
  private static final class Run {
    @CommandLine.Mixin final JobSource source = new JobSource();
  }

  @Test
  void flagsSetTheFormatsAndColumns() throws Exception {
    JobSpec spec =
        read(
            JOB
                + "--format csv --header --columns lang,meta.n --prints json --output-format parquet"
                + " --output-columns lang,price:decimal(10,2),n:long --partition-by lang");

    assertThat(new String(Json.write(spec), UTF_8).replace("\"", ""))
        .contains(
            "format:csv",
            "header:true",
            "columns:[lang,meta.n]",
            "prints:json",
            "format:parquet",
            "columns:[{name:lang},{name:price,type:decimal(10,2)},{name:n,type:long}]",
            "partitionBy:[lang]");
  }

  @Test
  void aFileMayBeGivenAName(@TempDir Path directory) throws Exception {
    Path marked = Files.createFile(directory.resolve("a#b"));

    JobSpec spec =
        read(
            JOB
                + "--file ./pkg/ --file data.zip --file env.tar.gz#env --file s3://b/lib.zip#lib --file .#all --file "
                + marked);

    assertThat(spec.files())
        .extracting(FileSpec::name, FileSpec::from, FileSpec::unpacks)
        .containsExactly(
            tuple("pkg", "pkg", false),
            tuple("data.zip", "data.zip", false),
            tuple("env", "env.tar.gz", true),
            tuple("lib", "s3://b/lib.zip", true),
            tuple("all", ".", false),
            tuple("a#b", marked.toString(), false));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--format csv", "--header", "--output-columns a", "--file a"})
  void aJobsFileTakesNoneOfThem(String flag) {
    assertThatThrownBy(() -> read("job.yaml " + flag)).hasMessageContaining("With a JOB.yaml");
  }

  @Test
  void parametersAndOverwriteReachEveryJobAndStep(@TempDir Path directory) throws Exception {
    List<JobDocument> jobs =
        readAll(
            write(directory, "jobs.yaml", STEPS, PLAIN)
                + " --overwrite -p A=old -p A=\"a=b\" -p NEW=");

    Map<String, String> given = Map.of("A", "\"a=b\"", "NEW", "");
    JobSpec steps = jobs.get(0).spec();
    assertThat(steps.parameters()).containsAllEntriesOf(given).containsEntry("B", "shared");
    assertThat(steps.steps().get(0).parameters()).isEqualTo(Map.of("A", "\"a=b\"", "B", "shared"));
    assertThat(steps.steps().get(0).output().replaces()).isTrue();
    assertThat(steps.steps().get(1).output()).isNull();
    assertThat(jobs.get(1).spec().parameters()).isEqualTo(given);
    assertThat(jobs).allMatch(job -> job.spec().output().replaces());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-p MONTH|-p MONTH has no value",
        "-p 1a=b|-p 1a=... must have only letters",
        "-p =b|must have only letters",
        "--incremental|needs --overwrite"
      })
  void aBadFlagIsNamed(String flag, String message) {
    assertThatThrownBy(() -> read(JOB + flag)).hasMessageContaining(message);
  }

  @Test
  void aValueThatIsTooLongIsNotBlamedOnTheFile(@TempDir Path directory) throws Exception {
    Path file = write(directory, "jobs.yaml", PLAIN);

    assertThatThrownBy(() -> read(file + " -p A=" + "x".repeat(32_769)))
        .hasMessageStartingWith("the command line: spec.parameters.A may have at most");
  }

  @Test
  void aNamePicksOneJobWhichFlagsMayThenChange(@TempDir Path directory) throws Exception {
    Path file = write(directory, "jobs.yaml", STEPS, PLAIN);

    assertThat(readAll(file + "#plain --output /elsewhere"))
        .singleElement()
        .satisfies(job -> assertThat(job.spec().output().path()).isEqualTo("/elsewhere"));
    assertThatThrownBy(() -> read(file + "#plan"))
        .hasMessageContaining("no job is named 'plan'; the file holds steps, plain");
    assertThatThrownBy(() -> read(write(directory, "twice.yaml", PLAIN, PLAIN) + "#plain"))
        .hasMessageContaining("must differ");

    Path marked = write(directory, "jobs.yaml#plain", STEPS);
    assertThat(readAll(marked.toString())).extracting(JobDocument::name).containsExactly("steps");
    assertThat(readAll(marked + "#steps")).extracting(JobDocument::name).containsExactly("steps");
  }

  @Test
  void aHadoopJobIsNeitherOverwrittenNorResumed(@TempDir Path directory) throws Exception {
    Path file =
        write(
            directory,
            "jobs.yaml",
            STEPS,
            PLAIN.replace("mapper: cat", "mapper: cat, dialect: hadoop"));

    assertThatThrownBy(() -> read(file + " --overwrite"))
        .hasMessageContaining("plain, which is a Hadoop job");
    assertThat(readAll(file + " --resume"))
        .extracting(JobDocument::resumes)
        .containsExactly(true, false);
  }

  private static Path write(Path directory, String name, String... jobs) throws IOException {
    return Files.writeString(
        directory.resolve(name),
        Stream.of(jobs)
            .map(job -> "---\napiVersion: kubemapreduce.io/v1alpha1\nkind: MapReduceJob\n" + job)
            .collect(Collectors.joining()));
  }

  private static JobSpec read(String line) throws Exception {
    return readAll(line).get(0).spec();
  }

  private static List<JobDocument> readAll(String line) throws Exception {
    return CommandLine.populateCommand(new Run(), line.split(" "))
        .source
        .read(JobReader.Target.THIS_MACHINE);
  }
}
