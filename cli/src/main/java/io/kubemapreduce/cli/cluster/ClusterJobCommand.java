package io.kubemapreduce.cli.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kubemapreduce.cli.terminal.CommandException;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A verb about one job on a cluster. */
public abstract class ClusterJobCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(index = "0", paramLabel = "JOB", description = "The job's name.")
  private String name = "";

  @Override
  public final Integer call() throws IOException {
    try (KubernetesClient kubernetes = ClusterOptions.of(command).connect()) {
      return act(ClusterJob.named(kubernetes, name));
    }
  }

  /** Returns the exit code. */
  protected abstract int act(ClusterJob job) throws IOException;

  protected static void requireUnfinished(ClusterJob job) {
    if (job.progress().phase().hasEnded()) {
      throw new CommandException(job.name() + " has ended; kmr rerun starts it anew.");
    }
  }
}
