package io.kubemapreduce.runtime.runner.local;

import com.google.common.util.concurrent.Uninterruptibles;
import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.coordinator.Coordinator;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.engine.shuffle.MapOutputDirectory;
import io.kubemapreduce.runtime.engine.sort.SortMemory;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.Trial;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import io.kubemapreduce.runtime.worker.JobResources;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a job on this machine. */
public final class LocalRun {

  private static final Duration ABORT_PATIENCE = Duration.ofSeconds(15);
  private static final Logger LOG = LoggerFactory.getLogger(LocalRun.class);

  private final JobManifest manifest;
  private final LocalSettings settings;
  private final long sortBytes;
  private final Trial trial;
  private @Nullable Parts given;
  private final CompletableFuture<Boolean> aborted = new CompletableFuture<>();
  private final CountDownLatch ended = new CountDownLatch(1);

  public LocalRun(JobSpec spec, LocalSettings settings) {
    this(spec, settings, SortMemory.heapShareBytes(), Trial.NONE);
  }

  LocalRun(JobSpec spec, LocalSettings settings, long sortBytes, Trial trial) {
    this.trial = trial;
    this.sortBytes = sortBytes;
    manifest = LocalSettings.manifestOf(spec);
    this.settings = settings;
  }

  /** A job's coordinator, and what its workers share. */
  record Parts(Coordinator coordinator, JobResources resources) {}

  /** Returns a run of parts that have been made already. */
  static LocalRun of(JobSpec spec, LocalSettings settings, Parts parts) {
    LocalRun run = new LocalRun(spec, settings);
    run.given = parts;
    return run;
  }

  /** Returns where the output goes, as a URL or an absolute path. */
  public String outputLocation() {
    return Location.parse(manifest.spec().requiredOutput().path(), settings.baseDirectory())
        .toString();
  }

  /**
   * Runs the job and returns its last status. The listener hears the earlier ones, on one thread.
   */
  public Progress run(Consumer<Progress> listener) throws IOException, InterruptedException {
    try (Scratch scratch = settings.newScratch()) {
      return run(scratch, listener);
    } finally {
      ended.countDown();
    }
  }

  /** Stops the job from another thread, and returns once it has cleaned up. */
  public void abort() {
    aborted.complete(true);
    if (!Uninterruptibles.awaitUninterruptibly(ended, ABORT_PATIENCE)) {
      LOG.warn("The job did not stop in time, and may have left files behind");
    }
  }

  private Progress run(Scratch scratch, Consumer<Progress> listener)
      throws IOException, InterruptedException {
    Parts parts = given != null ? given : newParts(scratch);
    Coordinator coordinator = parts.coordinator();
    JobResources job = parts.resources();
    ThreadCluster cluster =
        new ThreadCluster(
            manifest.spec(),
            coordinator,
            job,
            new MapOutputDirectory(scratch.directory()),
            sortBytes);
    Future<SyncResponse> aborter =
        Threads.start(
            "abort",
            () -> {
              aborted.get();
              return cluster.abort();
            });
    Future<Progress> operator = Threads.start("operator", () -> cluster.serve(listener));
    try {
      coordinator.run(NodeFiles.NONE);
      return Threads.await(operator);
    } catch (IOException e) {
      // On a cluster a successor would go on from here.
      return Progress.of(
          Phase.FAILED,
          "The job cannot go on: %s. The next run to its output finishes or clears what it has left."
              .formatted(Causes.describe(e)));
    } finally {
      aborter.cancel(true);
      operator.cancel(true);
      cluster.close();
    }
  }

  private Parts newParts(Scratch scratch) {
    S3Settings s3 = settings.s3(manifest.spec());
    Stores stores = new Stores(s3);
    return new Parts(
        new Coordinator(manifest, s3, stores, settings.baseDirectory(), trial),
        new JobResources(
            manifest, stores, settings.baseDirectory(), settings.builtInJars(), scratch, trial));
  }
}
