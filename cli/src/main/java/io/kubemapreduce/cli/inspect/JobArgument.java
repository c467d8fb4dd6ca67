package io.kubemapreduce.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.cli.cluster.ClusterOptions;
import io.kubemapreduce.cli.cluster.StorageOptions;
import io.kubemapreduce.cli.terminal.CommandException;
import io.kubemapreduce.cli.terminal.Launcher;
import io.kubemapreduce.crds.yaml.InvalidJobException;
import io.kubemapreduce.crds.yaml.JobDocument;
import io.kubemapreduce.crds.yaml.JobReader;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The job that a verb is about, whether it ran on a cluster or on this machine. */
final class JobArgument {
  private static final Pattern FILE_AND_NAME = Pattern.compile("(.+)#([^#/]+)");

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Mixin private final StorageOptions storage = new StorageOptions();

  @Parameters(
      index = "0",
      paramLabel = "JOB",
      description =
          "The name of a job on the cluster, or a local run's YAML file (FILE#NAME in a pipeline), or an output folder or s3:// URL.")
  private String job = "";

  FoundJob find() throws IOException, InvalidJobException {
    Matcher inPipeline = FILE_AND_NAME.matcher(job);
    if (inPipeline.matches() && Files.isRegularFile(Path.of(inPipeline.group(1)))) {
      return inFile(Path.of(inPipeline.group(1)), inPipeline.group(2));
    }
    Path path = Path.of(job);
    if (Files.isRegularFile(path) && (job.contains(".") || job.contains("/"))) {
      return inFile(path, null);
    }
    if (job.matches(".*\\.ya?ml")) {
      throw new CommandException("There is no file " + job + ".");
    }
    if (job.contains("/") || Files.isDirectory(path.resolve(OutputFolder.PRIVATE_FOLDER))) {
      return FoundJob.ofOutput(job, storage.endpoint());
    }
    return FoundJob.onCluster(ClusterOptions.of(command).connect(), job, storage.endpoint());
  }

  private static FoundJob inFile(Path file, @Nullable String name) throws InvalidJobException {
    List<JobDocument> jobs =
        new JobReader(JobReader.Target.THIS_MACHINE, List.of(), null).read(file);
    List<JobDocument> meant =
        jobs.stream().filter(job -> name == null || job.name().equals(name)).toList();
    if (meant.size() != 1) {
      throw new CommandException(
          "%s holds %s; choose one with %s#NAME."
              .formatted(
                  file,
                  jobs.stream().map(JobDocument::name).collect(Collectors.joining(", ")),
                  file));
    }
    return FoundJob.of(
        meant.get(0).name(),
        meant.get(0).spec(),
        Launcher.settings(requireNonNull(file.toAbsolutePath().getParent())));
  }
}
