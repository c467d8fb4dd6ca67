package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.kubemapreduce.runtime.engine.sort.SortMemory;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.pod.AttemptEvent;
import io.kubemapreduce.runtime.model.pod.AttemptEvent.Kind;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.Order;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.protocol.WorkerSlot;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one attempt after another. */
final class Slot {
  /** How long a stopped attempt has to end its scripts and delete its files. */
  static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  private static final Logger LOG = LoggerFactory.getLogger(Slot.class);
  private static final int CHUNKS_LOGGED = 20;
  private static final long HEARTBEAT_MILLIS = 1_000;

  private final WorkerSlot id;
  private final JobResources resources;
  private final WorkerClients clients;
  private final long sortBytes;

  /** Soft, so that an idle slot's pages never make another's attempt run out of memory. */
  private SoftReference<SortMemory> spareMemory = new SoftReference<>(null);

  Slot(WorkerSlot id, JobResources resources, WorkerClients clients, long sortBytes) {
    this.id = id;
    this.resources = resources;
    this.clients = clients;
    this.sortBytes = sortBytes;
  }

  /** Returns when told to exit. */
  void run() throws IOException, InterruptedException {
    Order order = clients.coordination().next(id);
    while (!order.exit()) {
      if (order.assignment() != null) {
        run(order.assignment());
      }
      order = clients.coordination().next(id);
    }
  }

  private void run(Assignment assignment) throws IOException, InterruptedException {
    SortMemory memory = requireNonNullElseGet(spareMemory.get(), () -> new SortMemory(sortBytes));
    Runnable untag = TaggedOutput.tag(assignment.attempt());
    try {
      // Any other end may have left pages unreturned, or a thread that still writes to them.
      spareMemory = new SoftReference<>(succeeds(assignment, memory) ? memory : null);
    } finally {
      untag.run();
    }
  }

  /** Runs the attempt on a thread of its own, and keeps in touch. */
  private boolean succeeds(Assignment assignment, SortMemory memory)
      throws IOException, InterruptedException {
    AttemptId attempt = assignment.attempt();
    LOG.info(
        "{}{}",
        new AttemptEvent(attempt, Kind.STARTED),
        assignment.split() == null ? "" : " on " + assignment.split());
    Crowding crowding = new Crowding();
    AttemptRunner runner = new AttemptRunner(assignment, resources, clients, memory);
    FutureTask<TaskResult> result = new FutureTask<>(runner::run);
    Thread thread = Threads.daemons(attempt.toString()).newThread(result);
    thread.start();
    try {
      for (thread.join(HEARTBEAT_MILLIS); thread.isAlive(); thread.join(HEARTBEAT_MILLIS)) {
        if (!clients.coordination().heartbeat(runner.heartbeat())) {
          LOG.info("{} as it is no longer wanted", new AttemptEvent(attempt, Kind.STOPPED));
          return false;
        }
      }
      clients.coordination().succeeded(result.get());
      LOG.info("{}", new AttemptEvent(attempt, Kind.SUCCEEDED));
      return true;
    } catch (ExecutionException e) {
      Throwable thrown = requireNonNull(e.getCause());
      TaskFailure failure = runner.failure(thrown);
      logFailure(assignment, failure, thrown);
      clients.coordination().failed(crowding.mayExplain(thrown) ? failure.asCrowded() : failure);
      return false;
    } finally {
      if (thread.isAlive()) {
        runner.noteStopped();
      }
      thread.interrupt();
      Uninterruptibles.joinUninterruptibly(thread, STOP_TIMEOUT);
    }
  }

  private static void logFailure(Assignment assignment, TaskFailure failure, Throwable thrown) {
    AttemptId attempt = assignment.attempt();
    Split split = assignment.split();
    if (split != null && split.chunks().size() > 1) {
      LOG.info(
          "The input of {} began with {}", attempt, Iterables.limit(split.chunks(), CHUNKS_LOGGED));
    }
    LOG.info(
        "{} {}",
        new AttemptEvent(attempt, Kind.FAILED),
        failure.message(),
        Failures.traceOf(thrown));
  }
}
