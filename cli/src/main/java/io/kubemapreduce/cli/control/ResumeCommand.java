package io.kubemapreduce.cli.control;

import io.kubemapreduce.cli.cluster.ClusterJob;
import io.kubemapreduce.cli.cluster.ClusterJobCommand;
import io.kubemapreduce.cli.cluster.JobWatcher;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code kmr resume}. */
@Command(
    name = "resume",
    description = "Lets a suspended job go on from where it was.",
    footerHeading = "%nExample:%n",
    footer = "  kmr resume wordcount --follow")
public final class ResumeCommand extends ClusterJobCommand {
  @Option(
      names = {"-f", "--follow"},
      description = "Follow the job to its end, and exit with its result.")
  private boolean follow;

  @Override
  protected int act(ClusterJob job) {
    requireUnfinished(job);
    job.setSuspended(false);
    System.out.println(job.name() + " is resumed.");
    return follow ? JobWatcher.follow(List.of(job)) : ExitCode.OK;
  }
}
