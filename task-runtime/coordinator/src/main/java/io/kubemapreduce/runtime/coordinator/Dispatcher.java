package io.kubemapreduce.runtime.coordinator;

import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.Policy;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.protocol.Coordination;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.Order;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.protocol.WorkerId;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Lets many threads use the one {@link Scheduler}: it holds the lock, reads the clock, and keeps a
 * caller waiting until there is an answer for it.
 */
public final class Dispatcher implements Coordination {
  /** A waiting caller looks again this often. Waking thousands for every map would cost more. */
  private static final long RECHECK_MILLIS = 100;

  private static final Duration ORDER_WAIT = Duration.ofSeconds(5);
  private static final Duration OUTPUT_WAIT = Duration.ofSeconds(1);
  private static final Duration JOURNAL_WAIT = Duration.ofSeconds(10);

  /** Facts that nobody waits for gather this long, so that a large job makes few puts. */
  private static final Duration JOURNAL_INTERVAL = Duration.ofSeconds(1);

  private final Scheduler scheduler;
  private final SyncEndpoint endpoint;
  private long observedSequence = Long.MIN_VALUE;
  private long batchesTaken;
  private long batchesWritten;
  private long batchAwaited;

  Dispatcher(Policy policy, List<JournalEntry> journal, SyncEndpoint endpoint) {
    scheduler = new Scheduler(policy, journal, now());
    this.endpoint = endpoint;
  }

  /** Lets time pass, takes in the latest view of the cluster, and publishes the answer to it. */
  synchronized void tick(UnaryOperator<Progress> annotate) throws IOException {
    SyncRequest cluster = endpoint.awaitCluster();
    if (cluster.sequence() != observedSequence) {
      observedSequence = cluster.sequence();
      scheduler.observe(cluster, now());
    } else {
      scheduler.tick(now());
    }
    endpoint.publish(
        annotate.apply(scheduler.progress()),
        scheduler.workersToStart(),
        scheduler.workersToRemove());
    if (scheduler.isClosed()) {
      notifyAll();
    }
  }

  /** Writes the journal until the job has come to its commit or has failed. */
  void journalUntilClosed(Journal journal) throws IOException {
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
      synchronized (this) {
        batchesWritten++;
        notifyAll();
      }
    }
  }

  synchronized Progress progress() {
    return scheduler.progress();
  }

  /** Gives the workers a moment to learn that the job is over, so that they exit cleanly. */
  synchronized void awaitWorkersGone(Duration patience) throws IOException {
    Threads.waitOn(this, patience, () -> !scheduler.hasWorkers());
  }

  @Override
  public synchronized Order next(WorkerId worker) throws IOException {
    Order order =
        poll(ORDER_WAIT, () -> scheduler.next(worker, now()), found -> !found.equals(Order.WAIT));
    if (!scheduler.hasWorkers()) {
      notifyAll();
    }
    return order;
  }

  @Override
  public synchronized boolean heartbeat(Heartbeat heartbeat) {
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
        page -> !page.outputs().isEmpty());
  }

  @Override
  public synchronized boolean succeeded(TaskResult result) {
    boolean isChosen = scheduler.succeeded(result, now());
    if (scheduler.areMapsDone() || scheduler.isClosed()) {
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
    return endpoint.awaitCluster().nodes();
  }

  private <T> T poll(Duration patience, Supplier<T> question, Predicate<T> isFinal)
      throws IOException {
    long deadline = System.nanoTime() + patience.toNanos();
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
