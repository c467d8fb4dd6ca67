package io.kubemapreduce.runtime.runner.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kubemapreduce.crds.installation.Installation;
import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanCompilerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {hadoop: {jar: "s3://jars/a.jar", args: ["s3a://in/x", "s3a://out/y"]}} | s3a://out/user/team
      {hadoop: {jar: "s3://jars/a.jar", args: ["hdfs://name/x"]}}             | s3a://jars/user/team
      {hadoop: {jar: /opt/a.jar}}                                             |
      {streaming: {dialect: hadoop, mapper: cat}, output: {path: "s3://b/c"}} | s3a://b/user/team
      """)
  void aDriversHomeIsInTheLastBucketThatItsJobNames(String spec, String home) throws IOException {
    assertThat(compilerOf(spec).driverHome()).isEqualTo(Optional.ofNullable(home));
  }

  @Test
  void theStagesThatGoIntoTheJournalHoldNeitherScriptsNorParameters() throws IOException {
    JobPlan plan =
        compilerOf(
                "{input: {paths: [in]}, output: {path: out}, streaming: {mapper: 'grep hush'}, parameters: {KEY: hush}}")
            .plan();

    assertThat(plan.dataflow().stages())
        .extracting(Stage::id)
        .containsExactly(StageId.MAP, StageId.REDUCE);
    assertThat(plan.programs().toString()).contains("grep hush", "KEY=hush");
    assertThat(plan.dataflow().stages().toString()).doesNotContain("hush");
  }

  private static PlanCompiler compilerOf(String yaml) throws IOException {
    JobSpec spec = new YAMLMapper().readValue(yaml, JobSpec.class);
    return new PlanCompiler(
        new JobManifest(
            new JobId("team", "job", "uid"), spec, Installation.DEFAULT_SPLIT_SIZE, List.of()),
        Path.of("/"));
  }
}
