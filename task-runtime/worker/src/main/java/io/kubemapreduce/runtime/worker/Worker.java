package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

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
import io.kubemapreduce.runtime.model.protocol.WorkerId;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one attempt after another, until its coordinator has no more use for it. */
public final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final int CHUNKS_LOGGED = 20;
  private static final long HEARTBEAT_MILLIS = 1_000;

  /** How long a stopped attempt has to end its scripts and delete its files. */
  private static final long STOP_MILLIS = 5_000;

  private final WorkerId id;
  private final JobResources resources;
  private final WorkerClients clients;
  private final long sortBytes;
  private SortMemory memory;

  /** Takes how much memory it may sort in. */
  public Worker(WorkerId id, JobResources resources, WorkerClients clients, long sortBytes) {
    this.id = id;
    this.resources = resources;
    this.clients = clients;
    this.sortBytes = sortBytes;
    memory = new SortMemory(sortBytes);
  }

  /** Returns when told to exit. Throws if the coordinator is gone or the thread is interrupted. */
  public void run() throws IOException, InterruptedException {
    Order order = clients.coordination().next(id);
    while (!order.exit()) {
      if (order.assignment() != null && !attempt(order.assignment())) {
        // The attempt may have left pages unreturned, or a thread that still writes to them.
        memory = new SortMemory(sortBytes);
      }
      order = clients.coordination().next(id);
    }
  }

  /** Runs the attempt on a thread of its own, and keeps in touch. Returns whether it succeeded. */
  private boolean attempt(Assignment assignment) throws IOException, InterruptedException {
    AttemptId attempt = assignment.attempt();
    LOG.info(
        "{}{}",
        new AttemptEvent(attempt, Kind.STARTED),
        assignment.split() == null ? "" : " on " + assignment.split());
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
      Split split = assignment.split();
      if (split != null && split.chunks().size() > 1) {
        LOG.info(
            "The input of {} began with {}",
            attempt,
            Iterables.limit(split.chunks(), CHUNKS_LOGGED));
      }
      LOG.info(
          "{} {}",
          new AttemptEvent(attempt, Kind.FAILED),
          failure.message(),
          Failures.traceOf(thrown));
      clients.coordination().failed(failure);
      return false;
    } finally {
      thread.interrupt();
      Uninterruptibles.joinUninterruptibly(thread, STOP_MILLIS, TimeUnit.MILLISECONDS);
    }
  }
}
