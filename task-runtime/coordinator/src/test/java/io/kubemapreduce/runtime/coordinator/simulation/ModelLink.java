package io.kubemapreduce.runtime.coordinator.simulation;

import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** A worker's calls to its coordinator, over a network that loses, delays and doubles messages. */
final class ModelLink {
  private static final long RETRY_MILLIS = 2_000;
  private static final long OUTPUT_WAIT_MILLIS = 1_000;
  private static final long MAX_DELAY_MILLIS = 15_000;
  private static final long TIMEOUT_MILLIS = 120_000;

  private final FaultSimulation world;
  private final ModelCoordinator coordinator;
  private final ModelWorker worker;

  ModelLink(FaultSimulation world, ModelCoordinator coordinator, ModelWorker worker) {
    this.world = world;
    this.coordinator = coordinator;
    this.worker = worker;
  }

  <T> void call(Function<Scheduler, T> request, Consumer<T> then) {
    new Call<T>((scheduler, reply) -> reply.accept(request.apply(scheduler)), then).attempt();
  }

  /** Registers an upload. A yes comes only once the journal has it. */
  void register(OpenedUpload upload, Consumer<Boolean> then) {
    new Call<Boolean>(
            (scheduler, reply) -> {
              if (scheduler.register(upload)) {
                coordinator.afterJournal(() -> reply.accept(true));
              } else {
                reply.accept(false);
              }
            },
            then)
        .attempt();
  }

  /** Reads the log of map output. A reducer with nothing else to do is kept waiting for news. */
  void mapOutputs(MapOutputQuery query, Consumer<MapOutputPage> then) {
    new Call<MapOutputPage>(
            (scheduler, reply) -> {
              scheduler.noteFetchTrouble(query, world.time.now());
              boolean waits =
                  query.awaitsNews() && scheduler.mapOutputs(query.position()).outputs().isEmpty();
              world.time.after(
                  waits ? OUTPUT_WAIT_MILLIS : 0,
                  () -> reply.accept(scheduler.mapOutputs(query.position())));
            },
            then)
        .attempt();
  }

  private void send(Runnable arrival) {
    if (!worker.pod.node.isCutOff && !world.faults.strikes(Faults.Kind.MESSAGE_LOST)) {
      world.time.after(
          world.random.nextLong(
              world.faults.strikes(Faults.Kind.MESSAGE_LATE) ? MAX_DELAY_MILLIS : 20),
          arrival);
    }
  }

  /** Is repeated until one answer has come. */
  private final class Call<T> {
    private final BiConsumer<Scheduler, Consumer<T>> request;
    private final Consumer<T> then;
    private final long startMillis = world.time.now();
    private boolean isAnswered;

    Call(BiConsumer<Scheduler, Consumer<T>> request, Consumer<T> then) {
      this.request = request;
      this.then = then;
    }

    void attempt() {
      if (isAnswered || !worker.isAlive()) {
        return;
      }
      if (world.time.now() - startMillis > TIMEOUT_MILLIS) {
        worker.die();
        return;
      }
      send(this::arrive);
      if (world.faults.strikes(Faults.Kind.MESSAGE_DOUBLED)) {
        world.time.after(world.random.nextLong(MAX_DELAY_MILLIS), this::arrive);
      }
      world.time.after(RETRY_MILLIS, this::attempt);
    }

    private void arrive() {
      coordinator.receive(
          scheduler -> request.accept(scheduler, answer -> send(() -> hear(answer))));
    }

    private void hear(T answer) {
      if (!isAnswered && worker.isAlive()) {
        isAnswered = true;
        then.accept(answer);
      }
    }
  }
}
