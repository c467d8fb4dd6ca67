package io.kubemapreduce.runtime.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.protocol.WorkerSlot;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps its slots at work, until its coordinator has no more use for it. */
public final class Worker {
  /**
   * Once one slot is told to exit, the others get this long to hear it and to finish their logs.
   */
  private static final Duration EXIT_GRACE = Duration.ofSeconds(1);

  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final String name;
  private final List<Slot> slots;

  /**
   * Takes how much memory each slot may sort in. That decides where a combiner spills, so an
   * attempt gets no more when it runs alone.
   */
  public Worker(
      String name,
      String node,
      int slots,
      JobResources resources,
      WorkerClients clients,
      long sortBytes) {
    this.name = name;
    this.slots =
        IntStream.range(0, slots)
            .mapToObj(
                index ->
                    new Slot(
                        new WorkerSlot(name, node, index), resources, clients.forSlot(), sortBytes))
            .toList();
  }

  /** Returns when told to exit. Throws if the coordinator is gone or the thread is interrupted. */
  public void run() throws IOException, InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons(name));
    CompletionService<Boolean> ends = new ExecutorCompletionService<>(threads);
    List<Future<Boolean>> running =
        slots.stream()
            .map(
                slot ->
                    ends.submit(
                        () -> {
                          slot.run();
                          return true;
                        }))
            .toList();
    threads.shutdown();
    try {
      Threads.await(ends.take());
      threads.awaitTermination(EXIT_GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      running.forEach(slot -> slot.cancel(true));
      if (!Uninterruptibles.awaitTerminationUninterruptibly(
          threads, Slot.STOP_TIMEOUT.plus(EXIT_GRACE))) {
        LOG.warn("The slots of {} did not stop in time", name);
      }
    }
  }
}
