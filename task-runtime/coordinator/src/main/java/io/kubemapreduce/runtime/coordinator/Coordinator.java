package io.kubemapreduce.runtime.coordinator;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobLifecycle;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobSnapshot;
import io.kubemapreduce.runtime.coordinator.lifecycle.PlanSource;
import io.kubemapreduce.runtime.coordinator.lifecycle.StageSource;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.engine.planning.StagePlanner;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.protocol.Coordination;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import io.kubemapreduce.runtime.storage.OutageException;
import io.kubemapreduce.runtime.storage.StoreRetries;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.SavedRounds;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one job: gives its {@link JobLifecycle} a thread, keeps the clock going, and answers the
 * operator and the workers.
 */
public final class Coordinator {
  private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
  private static final long TICK_MILLIS = 50;
  private static final Duration PLAN_WAIT = Duration.ofSeconds(10);

  /** A message goes into the job's status, and may quote a user's exception of any length. */
  private static final int MAX_MESSAGE_LENGTH = 2_000;

  /** A job, as far as a coordinator needs to know it. Finding its home may take a request. */
  public record Job(StageSource source, Operation<Home> home) {
    /** Returns a job that has all of its stages in its plan, and its journal in its output. */
    public static Job of(
        JobPlan plan, Stores stores, StagePlanner planner, StagePlanner.Cluster cluster) {
      Home home = new Home(OutputFolder.of(plan.dataflow().output(), stores), 1);
      return new Job(PlanSource.of(plan, planner, cluster), () -> home);
    }
  }

  /**
   * The folder that holds a job's journal.
   *
   * @param firstEpoch that of a coordinator which finds none there
   */
  public record Home(OutputFolder folder, int firstEpoch) {}

  private final Job job;

  private final Stores stores;
  private final SyncEndpoint endpoint;
  private final Consumer<OutputRelease> release;
  private final CountDownLatch planned = new CountDownLatch(1);
  private volatile @Nullable Dispatcher dispatcher;

  /** Whether the dispatcher's submission has ended, so that it only tells its workers to exit. */
  private boolean hasSubmissionEnded;

  /** Takes a way to have the nodes delete map output, which must not wait for them. */
  public Coordinator(
      Job job, Stores stores, SyncEndpoint endpoint, Consumer<OutputRelease> release) {
    this.job = job;

    this.stores = stores;
    this.endpoint = endpoint;
    this.release = release;
  }

  /**
   * Returns the job's last status.
   *
   * @throws IOException if this coordinator cannot go on, though a successor might
   */
  public Progress run() throws IOException, InterruptedException {
    FutureTask<Progress> work = new FutureTask<>(this::runLifecycle);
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

  /** Answers the operator, as {@link SyncRequest} describes. */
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

  /**
   * Waits, at most this long each, for the workers and the operator to hear that the job is over.
   */
  public void awaitShutdownSeen(Duration timeout) throws IOException {
    Dispatcher running = dispatcher;
    if (running != null) {
      running.awaitWorkersGone(timeout);
    }
    endpoint.awaitAnswerSeen(timeout);
  }

  private Progress runLifecycle() throws IOException {
    Home home = job.home().run();
    Tasks tasks = new Tasks(new SavedRounds(home.folder()));
    JobLifecycle lifecycle =
        new JobLifecycle(home.folder(), output -> OutputFolder.of(output, stores), tasks);
    JournalEntry.Started start =
        new JournalEntry.Started(
            UUID.randomUUID().toString(), SteadyClock.millis(), home.firstEpoch());
    try {
      return lifecycle.run(start, job.source());
    } catch (IOException e) {
      if (!OutageException.isCauseOf(e)) {
        throw e;
      }
      // A successor would only wait as long again.
      return tasks
          .progress()
          .failed(
              "The job gave up waiting: %s. Its output is whole only if it has _SUCCESS, and the next job to that path finishes or clears what it has left."
                  .formatted(Causes.describe(e)));
    }
  }

  private synchronized void tick() {
    SyncRequest cluster = endpoint.cluster().orElse(null);
    if (cluster == null) {
      return;
    }
    Dispatcher running = dispatcher;
    // A job that is to end has little left to gain from the store.
    boolean isEnding =
        cluster.abort() || (running != null && !hasSubmissionEnded && running.hasFailed());
    stores.retries().setTimeout(isEnding ? StoreRetries.SHORT_TIMEOUT : StoreRetries.LONG_TIMEOUT);
    JobSnapshot tasks = JobSnapshot.planning(endpoint.planningNote());
    if (running != null) {
      JobSnapshot latest = running.tick(job.source().viewForTasks(cluster));
      tasks =
          hasSubmissionEnded
              ? new JobSnapshot(tasks.progress(), tasks.counters(), List.of(), latest.remove())
              : latest;
    }
    JobSnapshot whole = job.source().snapshot(cluster, tasks);
    endpoint.publish(annotate(whole.progress()), whole.start(), whole.remove());
  }

  private synchronized void begin(Dispatcher next) {
    dispatcher = next;
    hasSubmissionEnded = false;
    tick();
    planned.countDown();
  }

  private Progress annotate(Progress progress) {
    Optional<String> trouble =
        stores
            .retries()
            .trouble()
            .or(() -> Optional.ofNullable(dispatcher).flatMap(Dispatcher::storeTrouble));
    String message =
        trouble
            .filter(any -> !progress.phase().hasEnded())
            .map(why -> "Waiting, because " + why + ".")
            .orElse(progress.message());
    return progress.withMessage(Ascii.truncate(message, MAX_MESSAGE_LENGTH, "..."));
  }

  private final class Tasks implements JobLifecycle.Work {
    private final SavedRounds savedRounds;

    Tasks(SavedRounds savedRounds) {
      this.savedRounds = savedRounds;
    }

    @Override
    public void runTasks(Journal journal) throws IOException {
      endpoint.awaitCluster();
      Dispatcher next = new Dispatcher(journal.entries(), endpoint.slots(), endpoint::nodes);
      begin(next);
      next.journalUntilClosed(journal, this::release);
    }

    private void release(OutputRelease request) {
      if (!request.nodes().contains(MapOutput.STORE)) {
        release.accept(request);
        return;
      }
      try {
        savedRounds.release(request);
      } catch (IOException | FatalException e) {
        LOG.warn("The saved round {} stays for now: {}", request.stage(), Causes.describe(e));
      }
    }

    @Override
    public void submissionEnded(List<OutputRelease> releases) {
      synchronized (Coordinator.this) {
        hasSubmissionEnded = true;
      }
      releases.forEach(release);
    }

    @Override
    public Progress progress() {
      Dispatcher running = dispatcher;
      return running == null ? Progress.of(Phase.PLANNING, "") : running.progress();
    }
  }
}
