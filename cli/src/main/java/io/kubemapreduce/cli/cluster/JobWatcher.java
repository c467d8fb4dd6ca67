package io.kubemapreduce.cli.cluster;

import io.kubemapreduce.cli.terminal.CommandException;
import io.kubemapreduce.cli.terminal.ProgressLine;
import io.kubemapreduce.cli.terminal.ReplayHint;
import io.kubemapreduce.crds.job.StepSpec;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.List;
import picocli.CommandLine.ExitCode;

/** Shows a cluster's jobs until they end, and says how they did. */
public final class JobWatcher {
  private JobWatcher() {}

  /** Takes the jobs in the order in which they run, and returns the exit code. */
  public static int follow(List<ClusterJob> jobs) {
    int exitCode = ExitCode.OK;
    for (ClusterJob job : jobs) {
      System.err.println("Following " + job.name() + ". Ctrl-C leaves it running.");
      Progress end;
      try (ProgressLine line = ProgressLine.onStandardError(job.spec())) {
        end = job.follow(line::show);
      }
      if (end.phase() == Phase.SUCCEEDED) {
        if (!end.message().isEmpty()) {
          System.err.println(end.message());
        }
        for (StepSpec step : job.spec().stepsOrDefault()) {
          if (step.output() != null) {
            System.out.println("The result of " + step.name() + " is in " + step.output().path());
          }
        }
        System.out.println(
            job.spec().output() == null
                ? job.name() + " has succeeded."
                : "The result is in " + job.spec().output().path());
      } else {
        System.err.println("kmr: " + job.name() + " failed: " + end.message());
        System.err.println(
            "For more, run: kmr logs " + job.name() + " --failed -n " + job.namespace());
        ReplayHint.print(job.spec(), end, "", job.name(), "-n", job.namespace());
        exitCode = CommandException.EXIT_CODE;
      }
    }
    return exitCode;
  }
}
