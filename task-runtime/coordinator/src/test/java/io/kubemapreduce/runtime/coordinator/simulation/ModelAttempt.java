package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.worker.AttemptProgress;
import io.kubemapreduce.runtime.worker.shuffle.PartitionFetcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An attempt that follows the workers' protocol, with the real {@link PartitionFetcher} and {@link
 * AttemptProgress}. A task's whole output is one number, which is also its digest.
 */
final class ModelAttempt {
  /** A straggler's counters move this often. */
  private static final long RECORD_MILLIS = 10_000;

  private final ModelJob job;
  private final FaultSimulation world;
  private final ModelWorker worker;
  private final Assignment assignment;
  private final AttemptId id;
  private final AttemptProgress progress;
  private final Fiber fiber = new Fiber();
  private Upload unconfirmed;
  private AttemptId damagedOutput;

  ModelAttempt(ModelJob job, ModelWorker worker, Assignment assignment) {
    this.job = job;
    this.worker = worker;
    this.assignment = assignment;
    world = job.world;
    id = assignment.attempt();
    progress = new AttemptProgress(assignment);
  }

  void begin() {
    world.time.after(1_000, this::beat);
    fiber.start(this::run);
  }

  /** Stops at once, as when the process dies. */
  void abandon() {
    fiber.kill();
    if (unconfirmed != null) {
      job.orphans.add(unconfirmed);
    }
  }

  /** Is called on this attempt's fiber, by its worker's tracker. */
  MapOutputPage readLog(MapOutputQuery query) throws IOException {
    return await(then -> worker.link.mapOutputs(query, then));
  }

  private void beat() {
    if (fiber.isOver()) {
      return;
    }
    Heartbeat heartbeat = progress.heartbeat();
    worker.link.call(
        scheduler -> scheduler.heartbeat(heartbeat, world.time.now()),
        isWanted -> {
          if (isWanted) {
            world.time.after(1_000, this::beat);
          } else if (!fiber.isOver()) {
            fiber.kill();
            abortUnconfirmed();
            worker.ask();
          }
        });
  }

  private void run() {
    try {
      TaskResult result = progress.watch(this::work);
      job.results.put(id, result);
      report(scheduler -> scheduler.succeeded(result, world.time.now()));
    } catch (IOException e) {
      fail(TaskFailure.Blame.INFRASTRUCTURE);
    } catch (ProgramException e) {
      fail(TaskFailure.Blame.PROGRAM);
    }
  }

  private TaskResult work() throws IOException {
    List<PartitionFetcher.Piece> pieces = List.of();
    if (assignment.split() == null) {
      pieces = fetch();
    } else {
      awaitUntil(
          () ->
              assignment.split().holders().stream()
                  .anyMatch(holder -> world.cluster.node(holder).serves()));
    }
    Map<TaskId, Long> input = contentOf(pieces);
    job.inputs.put(id, input);
    boolean shuffles = assignment.passes().get(0).pass().sink() instanceof Sink.Shuffle;
    List<FinishedUpload> files = shuffles ? List.of() : List.of(openUpload());
    compute();
    return new TaskResult(
        id,
        progress.counters().snapshot(),
        id.task().isMap() ? Distance.NODE : null,
        PartitionFetcher.digestOf(pieces),
        shuffles ? publish(input) : 0,
        shuffles ? 1 : 0,
        List.of(),
        files,
        null);
  }

  private List<PartitionFetcher.Piece> fetch() throws IOException {
    List<PartitionFetcher.Piece> pieces =
        new PartitionFetcher(
                id, assignment.shuffleInput(), worker.tracker, this::download, MemoryStore.IN_TURN)
            .fetchAll(progress.counters());
    progress.noteFetched();
    if (!pieces.isEmpty() && world.faults.strikes(Faults.Kind.OUTPUT_CORRUPT)) {
      damagedOutput = pieces.get(world.random.nextInt(pieces.size())).output().attempt();
      job.stored.remove(damagedOutput);
      throw new IOException("a run is corrupt");
    }
    return pieces;
  }

  /** A segment's file is named after the attempt whose bytes it stands for. */
  private Map<AttemptId, Segment> download(String name, List<AttemptId> outputs)
      throws IOException {
    ModelCluster.Node node = world.cluster.node(name);
    await(then -> world.time.after(world.random.nextLong(1_000), () -> then.accept(name)));
    if (!node.serves() || worker.pod.node.isCutOff) {
      throw new IOException("the agent does not answer");
    }
    return Maps.toMap(
        Iterables.filter(outputs, output -> job.stored.get(output) == node),
        output -> new Segment(Path.of(output.toString()), 0, 1));
  }

  private Map<TaskId, Long> contentOf(List<PartitionFetcher.Piece> pieces) {
    Map<TaskId, Long> content = new LinkedHashMap<>();
    for (PartitionFetcher.Piece piece : pieces) {
      AttemptId source = AttemptId.parse(piece.segment().file().toString());
      content.put(source.task(), job.results.get(source).outputDigest());
    }
    return content;
  }

  private FinishedUpload openUpload() throws IOException {
    Location folder = assignment.jobOutput().folder();
    Upload upload = world.store.begin(folder.child(id.task().partName()), folder);
    unconfirmed = upload;
    if (!this.<Boolean>await(then -> worker.link.register(new OpenedUpload(id, upload), then))) {
      throw new IOException("it is no longer wanted");
    }
    unconfirmed = null;
    return new FinishedUpload(upload, upload.id().length(), List.of("etag"));
  }

  private void compute() throws IOException {
    Faults faults = world.faults;
    if (faults.strikes(Faults.Kind.PROGRAM_HANGS)) {
      job.faultyAttempts.add(id);
      fiber.pause();
    }
    long millis =
        world.random.nextLong(100, 4_000) * (faults.strikes(Faults.Kind.TASK_STRAGGLES) ? 15 : 1);
    for (; millis > 0; millis -= RECORD_MILLIS) {
      sleep(Math.min(millis, RECORD_MILLIS));
      progress.counters().user("model", "random").add(world.random.nextLong(1, 1 << 30));
    }
    progress.counters().user("model", "tasks").add(1);
    if (faults.strikes(Faults.Kind.PROGRAM_THROWS)) {
      job.faultyAttempts.add(id);
      throw new ProgramException("injected");
    } else if (faults.strikes(Faults.Kind.DISK_ERROR)) {
      throw new IOException("the disk failed");
    }
  }

  /** Gives the output to the node's agent, and returns it. */
  private long publish(Map<TaskId, Long> input) throws IOException {
    awaitUntil(() -> worker.pod.node.hasAgent);
    job.stored.put(id, worker.pod.node);
    return world.faults.strikes(Faults.Kind.OUTPUT_DIFFERS)
        ? world.random.nextLong()
        : input.values().stream().reduce(1L, (sum, content) -> 31 * sum + content);
  }

  private void fail(TaskFailure.Blame blame) {
    abortUnconfirmed();
    TaskFailure failure = new TaskFailure(id, blame, "injected", damagedOutput);
    report(scheduler -> scheduler.failed(failure, world.time.now()));
  }

  private void report(Function<Scheduler, Boolean> outcome) {
    worker.link.call(outcome, isTaken -> worker.ask());
  }

  private void abortUnconfirmed() {
    if (unconfirmed != null) {
      world.store.abort(unconfirmed);
      unconfirmed = null;
    }
  }

  /** Retries a request to an agent or a holder until it is there. */
  private void awaitUntil(BooleanSupplier isThere) throws IOException {
    while (!isThere.getAsBoolean()) {
      await(then -> world.time.after(2_000, () -> then.accept(true)));
    }
  }

  /** Sends a request and waits for its answer, as a transfer. */
  private <T> T await(Consumer<Consumer<T>> request) throws IOException {
    AtomicReference<T> answer = new AtomicReference<>();
    return Transfers.await(
        () -> {
          request.accept(
              arrived -> {
                answer.set(arrived);
                fiber.resume();
              });
          fiber.pause();
          return answer.get();
        });
  }

  private void sleep(long millis) {
    world.time.after(millis, fiber::resume);
    fiber.pause();
  }
}
