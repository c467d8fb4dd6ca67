package io.kubemapreduce.runtime.local;

import io.kubemapreduce.crds.job.HadoopSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.json.Json;
import io.kubemapreduce.crds.pod.JobManifest;
import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.coordinator.Coordinator;
import io.kubemapreduce.runtime.input.Split;
import io.kubemapreduce.runtime.program.JobFiles;
import io.kubemapreduce.runtime.stage.DriverProcess;
import io.kubemapreduce.runtime.stage.Guest;
import io.kubemapreduce.runtime.stage.Guests;
import io.kubemapreduce.runtime.stage.Stage;
import io.kubemapreduce.runtime.stage.StageApi;
import io.kubemapreduce.runtime.stage.StageRunner;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.task.Scratch;
import io.kubemapreduce.runtime.task.Threads;
import io.kubemapreduce.runtime.worker.JobResources;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Hadoop program on this machine. Each job that it submits is a {@link LocalRun}. */
public final class LocalDriver implements StageRunner {
  private final JobManifest job;
  private final LocalSettings settings;
  private final S3Settings s3;
  private final Stores stores;
  private int stages;
  private volatile @Nullable LocalRun running;

  private LocalDriver(JobManifest job, LocalSettings settings) {
    this.job = job;
    this.settings = settings;
    s3 = settings.s3(job.spec());
    stores = new Stores(s3);
  }

  /** Runs a program's main method in this process, which it may end. */
  public static void drive(Guest.Launch launch) throws Exception {
    HadoopSpec any = new HadoopSpec("", null, null);
    drive(
        LocalSettings.manifestOf(Json.read(Json.write(Map.of("hadoop", any)), JobSpec.class)),
        launch);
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
      return end.status() == 0 ? Optional.empty() : Optional.of(end.describe());
    }
  }

  /** The process that {@link #run(JobSpec, LocalSettings)} starts. */
  public static void main(String[] args) throws Exception {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    DriverProcess.Order order = DriverProcess.Order.read(args[0]);
    drive(order.job(), order.launch());
  }

  @Override
  public synchronized Progress run(Stage stage, Path bundle, Consumer<Progress> listener)
      throws IOException {
    try (Scratch scratch = settings.newScratch();
        Guest.Loaded program = Guests.hadoop().load(bundle, stores)) {
      Stage.Numbered numbered = stage.within(job, stages++, scratch.directory());
      List<Split> splits =
          stage.splits().stream().map(split -> new Split(split.chunks(), List.of())).toList();
      LocalRun run =
          LocalRun.of(
              numbered.manifest().spec(),
              settings,
              new LocalRun.Parts(
                  Coordinator.ofStage(numbered, splits, s3, stores),
                  JobResources.ofStage(numbered, program, stores, scratch)));
      running = run;
      Future<Progress> end = Threads.start("stage", () -> run.run(listener));
      try {
        return Threads.await(end);
      } catch (InterruptedIOException stopped) {
        Thread.interrupted();
        run.abort();
        return Threads.await(end);
      }
    }
  }

  private static void drive(JobManifest job, Guest.Launch launch) throws Exception {
    LocalDriver driver =
        new LocalDriver(
            job, new LocalSettings(Path.of("").toAbsolutePath(), System.getenv(), List.of()));
    Runtime.getRuntime().addShutdownHook(new Thread(driver::abort, "abort"));
    Guests.hadoop().drive(launch, driver.stores, driver);
  }

  private void abort() {
    Optional.ofNullable(running).ifPresent(LocalRun::abort);
    synchronized (this) {
      running = null; // Holding the lock shows that the stage has cleaned up.
    }
  }
}
