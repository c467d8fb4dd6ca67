package io.kubemapreduce.runtime.coordinator;

import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobSnapshot;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.pod.AttemptEvent;
import io.kubemapreduce.runtime.model.pod.Slots;
import io.kubemapreduce.runtime.model.protocol.Coordination;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.Order;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.protocol.WorkerSlot;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets many threads use the one {@link Scheduler}: it holds the lock, reads the clock, and keeps a
 * caller waiting until there is an answer for it.
 */
final class Dispatcher implements Coordination {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  /** A waiting caller looks again this often. Waking thousands for every map would cost more. */
  private static final long RECHECK_MILLIS = 100;

  private static final Duration ORDER_WAIT = Duration.ofSeconds(5);
  private static final Duration OUTPUT_WAIT = Duration.ofSeconds(1);
  private static final Duration JOURNAL_WAIT = Duration.ofSeconds(10);

  /** Facts that nobody waits for gather this long, so that a large job makes few puts. */
  private static final Duration JOURNAL_INTERVAL = Duration.ofSeconds(1);

  /** A worker's word that it waits for the store holds for a few heartbeats. */
  private static final long STORE_TROUBLE_MILLIS = 3_000;

  private final Scheduler scheduler;
  private final Operation<List<NodeView>> nodes;
  private @Nullable SyncRequest observed;
  private long batchesTaken;
  private long batchesWritten;
  private long batchAwaited;
  private @Nullable String storeTrouble;
  private long storeTroubleMillis;

  Dispatcher(List<JournalEntry> journal, Slots slots, Operation<List<NodeView>> nodes) {
    scheduler = new Scheduler(journal, slots, now());
    this.nodes = nodes;
  }

  /** Lets time pass, takes in the latest view of the cluster, and returns the answer to it. */
  synchronized JobSnapshot tick(SyncRequest cluster) {
    if (observed == null
        || cluster.sequence() != observed.sequence()
        || cluster.abort() != observed.abort()) {
      observed = cluster;
      scheduler.observe(cluster, now());
    } else {
      scheduler.tick(now());
    }
    if (scheduler.isClosed()) {
      notifyAll();
    }
    return new JobSnapshot(
        scheduler.progress(),
        scheduler.counters(),
        scheduler.workersToStart(),
        scheduler.workersToRemove());
  }

  /** Writes the journal until the submission has come to its commit or has failed. */
  void journalUntilClosed(Journal journal, Consumer<OutputRelease> release) throws IOException {
    boolean isClosed = false;
    while (!isClosed) {
      List<JournalEntry> batch;
      synchronized (this) {
        Threads.waitOn(
            this, JOURNAL_INTERVAL, () -> batchAwaited > batchesTaken || scheduler.isClosed());
        isClosed = scheduler.isClosed();
        batch = scheduler.drainJournal();
        batchesTaken++;
      }
      journal.append(batch);
      List<OutputRelease> releases;
      synchronized (this) {
        batchesWritten++;
        notifyAll();
        releases = scheduler.releasesIn(batch);
      }
      releases.forEach(release);
    }
    synchronized (this) {
      scheduler
          .fatalAttempt()
          .ifPresent(attempt -> LOG.info("{}", new AttemptEvent(attempt, AttemptEvent.Kind.FATAL)));
    }
  }

  synchronized Progress progress() {
    return scheduler.progress();
  }

  /** Returns why a worker is waiting for the store, if any is. */
  synchronized Optional<String> storeTrouble() {
    return Optional.ofNullable(storeTrouble)
        .filter(any -> now() - storeTroubleMillis < STORE_TROUBLE_MILLIS);
  }

  /** Whether the submission has stopped short of its commit. */
  synchronized boolean hasFailed() {
    return scheduler.isClosed() && !scheduler.progress().hasRunAllTasks();
  }

  /** Gives the workers a moment to learn that the job is over, so that they exit cleanly. */
  synchronized void awaitWorkersGone(Duration timeout) throws IOException {
    Threads.waitOn(this, timeout, () -> !scheduler.hasWorkers());
  }

  @Override
  public synchronized Order next(WorkerSlot slot) throws IOException {
    Order order =
        poll(ORDER_WAIT, () -> scheduler.next(slot, now()), found -> !found.equals(Order.WAIT));
    if (!scheduler.hasWorkers()) {
      notifyAll();
    }
    return order;
  }

  @Override
  public synchronized boolean heartbeat(Heartbeat heartbeat) {
    if (heartbeat.storeTrouble() != null) {
      storeTrouble = heartbeat.storeTrouble();
      storeTroubleMillis = now();
    }
    return scheduler.heartbeat(heartbeat, now());
  }

  @Override
  public synchronized boolean pin(FetchedProgram program) {
    return scheduler.pin(program);
  }

  @Override
  public synchronized boolean register(OpenedUpload upload) throws IOException {
    if (!scheduler.register(upload)) {
      return false;
    }
    long batch = batchesTaken + 1;
    batchAwaited = batch;
    notifyAll();
    if (!Threads.waitOn(this, JOURNAL_WAIT, () -> batchesWritten >= batch)) {
      throw new IOException("the journal cannot be written at present");
    }
    return true;
  }

  @Override
  public synchronized MapOutputPage mapOutputs(MapOutputQuery query) throws IOException {
    scheduler.noteFetchTrouble(query, now());
    return poll(
        OUTPUT_WAIT,
        () -> scheduler.mapOutputs(query.position()),
        page -> !query.awaitsNews() || !page.outputs().isEmpty());
  }

  @Override
  public synchronized boolean succeeded(TaskResult result) {
    boolean isChosen = scheduler.succeeded(result, now());
    if (scheduler.isStageDone(result.attempt()) || scheduler.isClosed()) {
      notifyAll();
    }
    return isChosen;
  }

  @Override
  public synchronized boolean failed(TaskFailure failure) {
    notifyAll();
    return scheduler.failed(failure, now());
  }

  @Override
  public List<NodeView> nodes() throws IOException {
    return nodes.run();
  }

  private <T> T poll(Duration timeout, Supplier<T> question, Predicate<T> isFinal)
      throws IOException {
    long deadline = System.nanoTime() + timeout.toNanos();
    T answer = question.get();
    try {
      while (!isFinal.test(answer) && System.nanoTime() - deadline < 0) {
        wait(RECHECK_MILLIS);
        answer = question.get();
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    }
    return answer;
  }

  private static long now() {
    return SteadyClock.millis();
  }
}
