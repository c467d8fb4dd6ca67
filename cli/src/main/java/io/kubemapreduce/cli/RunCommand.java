package io.kubemapreduce.cli;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.Phase;
import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.crds.yaml.InvalidJobException;
import io.kubemapreduce.crds.yaml.LocalJobReader;
import io.kubemapreduce.runtime.local.JobCheck;
import io.kubemapreduce.runtime.local.LocalDriver;
import io.kubemapreduce.runtime.local.LocalRun;
import io.kubemapreduce.runtime.local.LocalSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kmr run}: a job on this machine, with threads for workers. */
@Command(
    name = "run",
    description = "Runs a job on this machine.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:The job succeeded.", "1:The job failed.", "2:Bad spec or usage."},
    footerHeading = "%nExamples:%n",
    footer = {
      "  kmr run examples/wordcount/job.yaml",
      "  kmr run examples/wordcount/job.yaml --input 'books/*.txt' --output counts"
    })
final class RunCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "JOB.yaml",
      description = "A MapReduceJob. Its relative paths start at its folder.")
  private @Nullable Path jobFile;

  @Option(
      names = "--input",
      paramLabel = "PATH",
      description =
          "A file, directory, glob or s3:// URL to read in place of spec.input.paths."
              + " May be repeated.")
  private List<String> inputs = new ArrayList<>();

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "A directory or s3:// URL to write in place of spec.output.path.")
  private @Nullable String output;

  @Option(
      names = "--check",
      description =
          "Write nothing. Run the job on a sample with the combiner applied never, once and repeatedly, and with different splits, and fail if the answer changes.")
  private boolean check;

  @Override
  public Integer call() throws InvalidJobException, IOException, InterruptedException {
    Path file = requireNonNull(jobFile);
    JobSpec spec =
        LocalJobReader.read(
            file,
            inputs.stream().map(RunCommand::absolute).toList(),
            output == null ? null : absolute(output));
    LocalSettings settings =
        new LocalSettings(
            requireNonNull(file.toAbsolutePath().getParent()),
            System.getenv(),
            Launcher.builtInJars());
    if (spec.runsHadoop()) {
      if (check) {
        throw new Refusal("--check cannot try a Hadoop job.");
      }
      Optional<String> failure = LocalDriver.run(spec, settings);
      failure.ifPresent(why -> System.err.println("kmr: " + why));
      return failure.isPresent() ? Kmr.JOB_FAILED : ExitCode.OK;
    }
    return check ? check(new JobCheck(spec, settings)) : run(new LocalRun(spec, settings));
  }

  private static int check(JobCheck check) throws IOException, InterruptedException {
    Optional<String> fault = check.run(System.err::println);
    fault.ifPresentOrElse(
        found -> System.err.println("kmr: " + found),
        () -> System.out.println("The answer is the same each time."));
    return fault.isPresent() ? Kmr.JOB_FAILED : ExitCode.OK;
  }

  private static int run(LocalRun run) throws IOException, InterruptedException {
    Progress end = runUntilEndOrSignal(run);
    if (end.phase() != Phase.SUCCEEDED) {
      System.err.println("kmr: " + end.message());
      return Kmr.JOB_FAILED;
    }
    if (!end.message().isEmpty()) {
      System.err.println(end.message());
    }
    System.out.println("The result is in " + run.outputLocation());
    return ExitCode.OK;
  }

  private static Progress runUntilEndOrSignal(LocalRun run)
      throws IOException, InterruptedException {
    // The hook also runs at a normal exit, when nothing is left to abort.
    Runtime.getRuntime().addShutdownHook(new Thread(run::abort, "abort"));
    ProgressLine line =
        new ProgressLine(System.err, Launcher.stderrIsTerminal(), InstantSource.system());
    try (line) {
      Progress end = run.run(line::show);
      line.show(end);
      return end;
    }
  }

  /**
   * A flag's path starts at the working directory, not at the job's folder. An empty one, as from
   * an unset shell variable, stays empty and is refused.
   */
  private static String absolute(String location) {
    return location.isEmpty() || location.contains("://")
        ? location
        : Path.of(location).toAbsolutePath().toString();
  }
}
