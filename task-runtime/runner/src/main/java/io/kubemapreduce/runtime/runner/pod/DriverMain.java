package io.kubemapreduce.runtime.runner.pod;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.HadoopSpec;
import io.kubemapreduce.runtime.engine.program.JobFiles;
import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.runner.hadoop.DriverProcess;
import io.kubemapreduce.runtime.runner.hadoop.PluginLoader;
import io.kubemapreduce.runtime.runner.hadoop.RemoteStageRunner;
import io.kubemapreduce.runtime.runner.hadoop.StageApi;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A driver's pod. With no argument it starts the driver's process and reports its end; with one it
 * is that process.
 */
public final class DriverMain {
  private static final Pattern BUCKET = Pattern.compile("s3a?://([A-Za-z0-9._-]+)");

  private DriverMain() {}

  public static void main(String[] args) throws Exception {
    PodEnvironment pod = new PodEnvironment();
    String coordinator = requireNonNull(System.getenv(PodContract.COORDINATOR_VARIABLE));
    if (args.length > 0) {
      PluginLoader.hadoop()
          .drive(
              DriverProcess.Order.read(args[0]).launch(),
              pod.stores,
              new RemoteStageRunner(pod.client, coordinator));
      return;
    }
    StageApi.DriverEnd end = supervise(pod);
    Backoff.retry(
        Duration.ofMinutes(2),
        () -> pod.client.call("http://" + coordinator + StageApi.DRIVER_ENDED, end, Boolean.class));
    System.exit(0);
  }

  private static StageApi.DriverEnd supervise(PodEnvironment pod)
      throws IOException, InterruptedException {
    Scratch scratch = new Scratch(Path.of(PodContract.SCRATCH_DIRECTORY), "driver");
    try {
      return DriverProcess.run(
          DriverMain.class,
          pod.manifest,
          new JobFiles(pod.stores, PodEnvironment.BASE_DIRECTORY, scratch),
          scratch,
          homeOf(pod.manifest));
    } catch (FatalException e) {
      return new StageApi.DriverEnd(1, Causes.describe(e));
    }
  }

  /**
   * Drivers keep temporary files at relative paths, which all pods must see. They go in the last
   * bucket that the job names.
   */
  private static @Nullable String homeOf(JobManifest job) {
    HadoopSpec hadoop = job.spec().hadoop();
    String named =
        hadoop == null
            ? job.spec().requiredOutput().path()
            : hadoop.jar() + " " + String.join(" ", hadoop.argsOrDefault());
    return BUCKET
        .matcher(named)
        .results()
        .reduce((first, second) -> second)
        .map(last -> "s3a://" + last.group(1) + "/user/" + job.id().namespace())
        .orElse(null);
  }
}
