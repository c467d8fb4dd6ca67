package io.kubemapreduce.runtime.runner.hadoop;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.kubemapreduce.api.CounterNames;
import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.runtime.coordinator.Coordinator;
import io.kubemapreduce.runtime.coordinator.HostNames;
import io.kubemapreduce.runtime.coordinator.JobHost;
import io.kubemapreduce.runtime.coordinator.SyncEndpoint;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import io.kubemapreduce.runtime.model.sync.WorkerView;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import io.kubemapreduce.runtime.transport.Exchange;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Coordinates a job that has a driver: asks for the driver's pod, and runs the stages that it
 * submits.
 *
 * <p>A driver's state is in its own memory. So the job fails if the driver dies, and a successor to
 * this coordinator starts a new driver from the top.
 */
public final class DriverHost implements JobHost {
  private static final long TICK_MILLIS = 50;
  private static final Duration PROGRESS_WAIT = Duration.ofSeconds(1);

  private final JobManifest job;
  private final S3Settings s3;
  private final Stores stores;
  private final Scratch scratch;
  private final SyncEndpoint desk = new SyncEndpoint();

  /**
   * Random, so that no attempt has the name of one that an earlier coordinator left with the
   * agents.
   */
  private final int firstEpoch = 1_000 * ThreadLocalRandom.current().nextInt(1, 100_000);

  private final WorkerRequest driver =
      new WorkerRequest("driver-" + firstEpoch, Role.DRIVER, null, null, false);
  private NodeFiles nodeFiles = NodeFiles.NONE;
  private final BundleStore bundles;
  private @Nullable RunningStage stage;
  private StageApi.@Nullable DriverEnd driverEnd;
  private @Nullable String failure;
  private boolean wasDriverSeen;

  public DriverHost(JobManifest job, S3Settings s3, Stores stores, Scratch scratch) {
    this.job = job;
    this.s3 = s3;
    this.stores = stores;
    this.scratch = scratch;
    bundles = new BundleStore(scratch);
  }

  @Override
  public Progress run(NodeFiles files) throws IOException {
    synchronized (this) {
      nodeFiles = files;
    }
    while (true) {
      Progress progress = tick(desk.awaitCluster());
      if (progress.phase().hasEnded()) {
        return progress;
      }
      Threads.sleep(TICK_MILLIS);
    }
  }

  @Override
  public SyncResponse sync(SyncRequest request) throws IOException {
    desk.accept(request);
    synchronized (this) {
      if (stage != null) {
        stage.observe(withoutDriver(desk.awaitCluster()));
      }
    }
    return desk.awaitAnswer(request);
  }

  @Override
  public void serve(Exchange exchange) throws IOException {
    switch (exchange.path()) {
      case StageApi.PUT_BUNDLE -> bundles.receive(exchange);
      case StageApi.RUN ->
          exchange.reply(submit(exchange.json(StageApi.Submission.class)).awaitEnd(PROGRESS_WAIT));
      case StageApi.CURRENT -> exchange.reply(current().numbered);
      case StageApi.GET_BUNDLE -> bundles.send(exchange);
      case StageApi.DRIVER_ENDED ->
          exchange.reply(noteEnd(exchange.json(StageApi.DriverEnd.class)));
      default -> current().coordinator.serve(exchange);
    }
  }

  @Override
  public List<NodeView> nodes() throws IOException {
    return desk.awaitCluster().nodes();
  }

  @Override
  public void awaitFarewells(Duration patience) throws IOException {
    desk.awaitAnswerSeen(patience);
  }

  private synchronized Progress tick(SyncRequest cluster) {
    Optional<WorkerView> view =
        cluster.workers().stream()
            .filter(worker -> worker.name().equals(driver.name()))
            .findFirst();
    wasDriverSeen |= view.isPresent();
    if (failure == null) {
      failure = cluster.abort() ? Scheduler.STOPPED : driverFailure(view);
    }
    if (failure != null && stage != null) {
      stage.stop();
    }
    List<WorkerRequest> start =
        new ArrayList<>(wasDriverSeen || failure != null ? List.of() : List.of(driver));
    List<String> remove =
        new ArrayList<>(failure != null && driverEnd == null ? List.of(driver.name()) : List.of());
    if (stage != null) {
      start.addAll(stage.answer().start());
      remove.addAll(stage.answer().remove());
    }
    Progress progress = progress();
    desk.publish(progress, start, remove);
    return progress;
  }

  private @Nullable String driverFailure(Optional<WorkerView> view) {
    if (driverEnd != null) {
      return driverEnd.status() == 0 ? null : driverEnd.describe();
    }
    boolean isGone = view.map(WorkerView::hasEnded).orElse(wasDriverSeen);
    return isGone
        ? "The driver was lost ("
            + view.map(WorkerView::failure).orElse("its pod was deleted or evicted")
            + "). Its jobs that had finished keep their output; delete that, and run it again."
        : null;
  }

  private Progress progress() {
    boolean isOver = failure != null || driverEnd != null;
    if (stage == null) {
      Progress none = Progress.of(Phase.PLANNING, "");
      return isOver ? end(none) : none;
    }
    Progress latest = stage.answer().progress();
    String title = "Job " + stage.number + " (" + stage.name + ")";
    Progress shown =
        new Progress(
            latest.phase(),
            latest.maps(),
            latest.reduces(),
            latest.locality(),
            readable(latest.counters()),
            "");
    if (!stage.hasEnded()) {
      return shown.withMessage(title + " is running. " + latest.message());
    }
    if (!isOver) {
      return shown.idle(Phase.PLANNING, title + " has ended, and the driver goes on.");
    }
    // Some drivers exit with 0 whatever became of their job, and the job's own words say more than
    // theirs.
    return latest.phase() == Phase.FAILED && !latest.message().equals(Scheduler.STOPPED)
        ? shown.failed(title + " failed. " + latest.message())
        : end(shown);
  }

  private Progress end(Progress last) {
    return failure != null ? last.failed(failure) : last.succeeded();
  }

  private static Map<String, Long> readable(Map<String, Long> counters) {
    Map<String, Long> byKey = new TreeMap<>();
    counters.forEach(
        (name, value) -> {
          List<String> parts = Splitter.on("." + Counters.NAME_MARK).limit(2).splitToList(name);
          byKey.put(parts.size() == 2 ? CounterNames.key(parts.get(0), parts.get(1)) : name, value);
        });
    return CounterNames.display(byKey);
  }

  private synchronized RunningStage submit(StageApi.Submission submission) throws IOException {
    HadoopSubmission submitted = submission.stage();
    if (submitted != null && (stage == null || submission.number() > stage.number)) {
      checkArgument(stage == null || stage.hasEnded(), "the stage before has not ended");
      bundles.advance();
      HadoopSubmission.Numbered numbered =
          submitted.within(job, firstEpoch + submission.number(), scratch.directory());
      SyncRequest cluster = withoutDriver(desk.awaitCluster());
      List<Split> splits =
          submitted.splits().stream()
              .map(
                  split ->
                      new Split(
                          split.chunks(), HostNames.nodesAmong(split.holders(), cluster.nodes())))
              .toList();
      stage =
          new RunningStage(
              submission.number(),
              Ascii.truncate(submitted.name(), 100, "..."),
              numbered,
              Coordinator.ofStage(numbered.manifest(), numbered.epoch(), splits, s3, stores),
              cluster);
      stage.start(nodeFiles);
    }
    if (submission.stop()) {
      current().stop();
    }
    return current();
  }

  private synchronized boolean noteEnd(StageApi.DriverEnd end) {
    driverEnd = end;
    return true;
  }

  private synchronized RunningStage current() throws IOException {
    if (stage == null) {
      throw new IOException("the driver has submitted nothing yet");
    }
    return stage;
  }

  private SyncRequest withoutDriver(SyncRequest cluster) {
    List<WorkerView> workers =
        cluster.workers().stream().filter(worker -> !worker.name().equals(driver.name())).toList();
    return new SyncRequest(
        cluster.sequence(),
        cluster.knownRevision(),
        cluster.nodes(),
        workers,
        cluster.mapParallelism(),
        cluster.reduceParallelism(),
        false);
  }
}
