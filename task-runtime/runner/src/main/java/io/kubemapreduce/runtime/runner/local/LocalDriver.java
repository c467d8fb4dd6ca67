package io.kubemapreduce.runtime.runner.local;

import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.HadoopSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.coordinator.Coordinator;
import io.kubemapreduce.runtime.engine.program.JobFiles;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.runner.hadoop.CacheLinks;
import io.kubemapreduce.runtime.runner.hadoop.DriverProcess;
import io.kubemapreduce.runtime.runner.hadoop.HadoopSubmission;
import io.kubemapreduce.runtime.runner.hadoop.Plugin;
import io.kubemapreduce.runtime.runner.hadoop.PluginLoader;
import io.kubemapreduce.runtime.runner.hadoop.StageApi;
import io.kubemapreduce.runtime.runner.hadoop.StageProgram;
import io.kubemapreduce.runtime.runner.hadoop.StageRunner;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import io.kubemapreduce.runtime.worker.JobResources;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Hadoop program on this machine. Each job that it submits is a {@link LocalRun}. */
public final class LocalDriver implements StageRunner {
  /** In a driver's scratch directory while the last job that it ran is one that failed. */
  private static final String FAILURE_FILE = "failure";

  private final JobManifest job;
  private final LocalSettings settings;
  private final S3Settings s3;
  private final Stores stores;
  private int stages;
  private boolean wasStopped;
  private volatile @Nullable LocalRun running;

  private LocalDriver(JobManifest job, LocalSettings settings) {
    this.job = job;
    this.settings = settings;
    s3 = settings.s3(job.spec());
    stores = new Stores(s3);
  }

  /** Runs a program's main method in this process, which it may end. */
  public static void drive(Plugin.Launch launch) throws Exception {
    HadoopSpec any = new HadoopSpec("", null, null);
    LocalDriver driver =
        start(
            LocalSettings.manifestOf(Json.read(Json.write(Map.of("hadoop", any)), JobSpec.class)));
    PluginLoader.hadoop().drive(launch, driver.stores, driver);
  }

  /** Runs a spec's driver in a process of its own. Returns why it failed, if it did. */
  public static Optional<String> run(JobSpec spec, LocalSettings settings)
      throws IOException, InterruptedException {
    try (Scratch scratch = settings.newScratch()) {
      JobFiles files =
          new JobFiles(new Stores(settings.s3(spec)), settings.baseDirectory(), scratch);
      StageApi.DriverEnd end =
          DriverProcess.run(
              LocalDriver.class,
              LocalSettings.manifestOf(spec),
              files,
              scratch,
              "file:" + settings.baseDirectory());
      if (end.status() != 0) {
        return Optional.of(end.describe());
      }
      // Some drivers exit with 0 whatever became of their job.
      Path failure = scratch.directory().resolve(FAILURE_FILE);
      return Files.exists(failure) ? Optional.of(Files.readString(failure)) : Optional.empty();
    }
  }

  /** The process that {@link #run(JobSpec, LocalSettings)} starts. */
  public static void main(String[] args) throws Exception {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    DriverProcess.Order order = DriverProcess.Order.read(args[0]);
    Path failure = Path.of(args[0]).resolveSibling(FAILURE_FILE);
    LocalDriver driver = start(order.job());
    PluginLoader.hadoop()
        .drive(
            order.launch(),
            driver.stores,
            (stage, bundle, listener) -> driver.runAndNote(stage, bundle, listener, failure));
    System.exit(0); // Tasks may have left threads behind.
  }

  @Override
  public synchronized Progress run(HadoopSubmission stage, Path bundle, Consumer<Progress> listener)
      throws IOException {
    try (Scratch scratch = settings.newScratch();
        StageProgram program =
            new StageProgram(
                bundle, CacheLinks.inShared(settings.baseDirectory(), bundle), stores)) {
      HadoopSubmission.Numbered numbered = stage.within(job, stages++, scratch.directory());
      List<Split> splits =
          stage.splits().stream().map(split -> new Split(split.chunks(), List.of())).toList();
      LocalRun run =
          LocalRun.of(
              numbered.manifest().spec(),
              settings,
              new LocalRun.Parts(
                  Coordinator.ofStage(numbered.manifest(), numbered.epoch(), splits, s3, stores),
                  JobResources.ofStage(numbered.manifest(), program, stores, scratch)));
      running = run;
      wasStopped = false;
      Future<Progress> end = Threads.start("stage", () -> run.run(listener));
      try {
        return Threads.await(end);
      } catch (InterruptedIOException stopped) {
        Thread.interrupted();
        wasStopped = true;
        run.abort();
        return Threads.await(end);
      }
    }
  }

  private synchronized Progress runAndNote(
      HadoopSubmission stage, Path bundle, Consumer<Progress> listener, Path failure)
      throws IOException {
    Progress end = run(stage, bundle, listener);
    if (end.phase() == Phase.FAILED && !wasStopped) {
      Files.writeString(
          failure, "Job %d (%s) failed. %s".formatted(stages, stage.name(), end.message()));
    } else {
      Files.deleteIfExists(failure);
    }
    return end;
  }

  private static LocalDriver start(JobManifest job) {
    LocalDriver driver =
        new LocalDriver(
            job, new LocalSettings(Path.of("").toAbsolutePath(), System.getenv(), List.of()));
    Runtime.getRuntime().addShutdownHook(new Thread(driver::abort, "abort"));
    return driver;
  }

  private void abort() {
    Optional.ofNullable(running).ifPresent(LocalRun::abort);
    synchronized (this) {
      running = null; // Holding the lock shows that the stage has cleaned up.
    }
  }
}
