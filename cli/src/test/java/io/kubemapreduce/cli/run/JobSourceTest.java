package io.kubemapreduce.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.kubemapreduce.crds.job.FileSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.yaml.JobReader;
import io.kubemapreduce.runtime.model.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class JobSourceTest {
  private static final String JOB = "--input in --output out --mapper cat ";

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

  private static JobSpec read(String line) throws Exception {
    return CommandLine.populateCommand(new Run(), line.split(" "))
        .source
        .read(JobReader.Target.THIS_MACHINE)
        .get(0)
        .spec();
  }
}
