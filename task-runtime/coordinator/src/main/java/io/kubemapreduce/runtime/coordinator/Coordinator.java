package io.kubemapreduce.runtime.coordinator;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobLifecycle;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.Policy;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.input.source.NodeCaches;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.engine.planning.CacheHolders;
import io.kubemapreduce.runtime.engine.planning.InputLister;
import io.kubemapreduce.runtime.engine.program.ProgramVersions;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.plan.Trial;
import io.kubemapreduce.runtime.model.protocol.Coordination;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.OutputPlacement;
import io.kubemapreduce.runtime.transport.Exchange;
import io.kubemapreduce.runtime.transport.coordination.CoordinationRoutes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one job: plans it or picks up its journal, hands out its tasks, and ends it. */
public final class Coordinator implements JobHost {
  private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
  private static final long TICK_MILLIS = 50;
  private static final Duration PLAN_WAIT = Duration.ofSeconds(10);

  /** A message goes into the job's status, and may quote a user's exception of any length. */
  private static final int MAX_MESSAGE_LENGTH = 2_000;

  private final JobManifest job;
  private final S3Settings s3;
  private final Stores stores;
  private final Path baseDirectory;
  private final Trial trial;
  private final CountDownLatch planned = new CountDownLatch(1);
  private final SyncEndpoint endpoint = new SyncEndpoint();
  private volatile @Nullable Dispatcher dispatcher;
  private volatile String planningNote = "";
  private @Nullable List<Split> givenSplits;
  private int earlierEpochs;

  /** Relative paths resolve against the base directory. */
  public Coordinator(
      JobManifest job, S3Settings s3, Stores stores, Path baseDirectory, Trial trial) {
    this.trial = trial;
    this.job = job;
    this.s3 = s3;
    this.stores = stores;
    this.baseDirectory = baseDirectory;
  }

  /** Returns the coordinator of a stage, whose driver has cut its input already. */
  public static Coordinator ofStage(
      JobManifest stage, int epoch, List<Split> splits, S3Settings s3, Stores stores) {
    Coordinator coordinator = new Coordinator(stage, s3, stores, Path.of("/"), Trial.NONE);
    coordinator.givenSplits = splits;
    coordinator.earlierEpochs = epoch;
    return coordinator;
  }

  @Override
  public Progress run(NodeFiles nodeFiles) throws IOException, InterruptedException {
    FutureTask<Progress> work = new FutureTask<>(() -> runToEnd(nodeFiles));
    Thread thread = Threads.daemons("coordinator").newThread(work);
    thread.start();
    try {
      for (; thread.isAlive(); thread.join(TICK_MILLIS)) {
        tick();
      }
    } finally {
      thread.interrupt();
    }
    Progress result = annotate(Threads.await(work));
    LOG.info("The job has ended: {} {}", result.phase(), result.message());
    endpoint.publish(result, List.of(), List.of());
    return result;
  }

  /** Takes in a newer view, which ends the wait of a {@link #sync} with an older one. */
  public void offer(SyncRequest request) {
    endpoint.accept(request);
  }

  @Override
  public void serve(Exchange exchange) throws IOException {
    CoordinationRoutes.serve(exchange, coordination());
  }

  @Override
  public SyncResponse sync(SyncRequest request) throws IOException {
    endpoint.accept(request);
    tick();
    return endpoint.awaitAnswer(request);
  }

  /** Returns what workers talk to. An early worker may have to wait for it. */
  public Coordination coordination() throws IOException {
    if (!Uninterruptibles.awaitUninterruptibly(planned, PLAN_WAIT)) {
      throw new IOException("the job is not planned yet");
    }
    return requireNonNull(dispatcher);
  }

  @Override
  public List<NodeView> nodes() throws IOException {
    return endpoint.awaitCluster().nodes();
  }

  @Override
  public void awaitFarewells(Duration patience) throws IOException {
    Dispatcher running = dispatcher;
    if (running != null) {
      running.awaitWorkersGone(patience);
    }
    endpoint.awaitAnswerSeen(patience);
  }

  private Progress runToEnd(NodeFiles nodeFiles) throws IOException {
    OutputFolder output;
    try {
      output = OutputFolder.of(job, stores, baseDirectory);
    } catch (FatalException e) {
      return Progress.of(Phase.FAILED, Causes.describe(e));
    }
    Policy policy = Policy.of(job.spec()).after(earlierEpochs);
    JobLifecycle.Work work =
        new JobLifecycle.Work() {
          @Override
          public List<JournalEntry> plan() throws IOException {
            return givenSplits != null
                ? List.of(new JournalEntry.Planned(givenSplits))
                : planJob(output, nodeFiles);
          }

          @Override
          public void runTasks(Journal journal) throws IOException {
            endpoint.awaitCluster();
            Dispatcher running = new Dispatcher(policy, journal.entries(), endpoint);
            dispatcher = running;
            tick();
            planned.countDown();
            running.journalUntilClosed(journal);
          }

          @Override
          public Progress progress() {
            Dispatcher running = dispatcher;
            return running == null ? Progress.of(Phase.PLANNING, "") : running.progress();
          }
        };
    return new JobLifecycle(output, policy, work)
        .run(new JournalEntry.Started(UUID.randomUUID().toString(), SteadyClock.millis()));
  }

  private List<JournalEntry> planJob(OutputFolder output, NodeFiles nodeFiles) throws IOException {
    OutputPlacement.requireOutsideOtherOutputs(output.store(), output.location());
    JournalEntry plan = new JournalEntry.Planned(planSplits(output.location(), nodeFiles));
    Map<String, String> versions = ProgramVersions.of(job.spec(), stores, baseDirectory);
    return versions.isEmpty()
        ? List.of(plan)
        : List.of(plan, new JournalEntry.ProgramPinned(versions));
  }

  private List<Split> planSplits(Location output, NodeFiles nodeFiles) throws IOException {
    InputLister lister = new InputLister(stores, nodeFiles, job.datasets(), output);
    InputOpener opener = new InputOpener(stores, nodeFiles, new Counters());
    List<Split> splits =
        new Planner(job, baseDirectory, lister, opener, endpoint)
            .plan(trial, note -> planningNote = note);
    Optional<NodeCaches> caches = nodeFiles.caches();
    if (job.spec().cachesInput() && caches.isPresent()) {
      List<String> serving = nodes().stream().filter(NodeView::serves).map(NodeView::name).toList();
      splits = CacheHolders.find(splits, stores.s3Endpoint(), caches.get(), serving);
    }
    LOG.info("Planned {} splits", splits.size());
    return splits;
  }

  private void tick() throws IOException {
    Dispatcher running = dispatcher;
    if (running != null) {
      running.tick(this::annotate);
    } else {
      endpoint.publishPlanning(annotate(Progress.of(Phase.PLANNING, planningNote)));
    }
  }

  private Progress annotate(Progress progress) {
    boolean waitsForS3 = !progress.phase().hasEnded() && !s3.trouble().isEmpty();
    String message = waitsForS3 ? "Waiting, because " + s3.trouble() + "." : progress.message();
    return progress.withMessage(Ascii.truncate(message, MAX_MESSAGE_LENGTH, "..."));
  }
}
