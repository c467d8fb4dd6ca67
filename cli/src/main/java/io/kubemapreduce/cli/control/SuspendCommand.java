package io.kubemapreduce.cli.control;

import io.kubemapreduce.cli.cluster.ClusterJob;
import io.kubemapreduce.cli.cluster.ClusterJobCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** {@code kmr suspend}. */
@Command(
    name = "suspend",
    description = "Stops a job's pods, and keeps its finished work.",
    footerHeading = "%nExample:%n",
    footer = "  kmr suspend wordcount")
public final class SuspendCommand extends ClusterJobCommand {
  @Override
  protected int act(ClusterJob job) {
    requireUnfinished(job);
    job.setSuspended(true);
    System.out.println(
        job.name() + " is being suspended. If it has begun its commit, it finishes instead.");
    return ExitCode.OK;
  }
}
