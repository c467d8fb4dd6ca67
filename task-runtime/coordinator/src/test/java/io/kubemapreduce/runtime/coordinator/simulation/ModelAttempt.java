package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.protocol.AssignedPass;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.ResultFile;
import io.kubemapreduce.runtime.model.protocol.ShuffleInput;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.SavedRounds;
import io.kubemapreduce.runtime.worker.AttemptProgress;
import io.kubemapreduce.runtime.worker.shuffle.PartitionFetcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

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
  private final ModelWorker.Slot slot;
  private final Assignment assignment;
  private final AttemptId id;
  private final AttemptProgress progress;
  private final Fiber fiber = new Fiber();
  private final List<FinishedUpload> files = new ArrayList<>();
  private final List<PassRecord> passes = new ArrayList<>();
  private long inputDigest;
  private Upload unconfirmed;
  private AttemptId damagedOutput;

  /** The passes whose output has been fetched, and the digest of that. */
  record Input(List<PassRecord> parts, long digest) {}

  ModelAttempt(ModelJob job, ModelWorker worker, ModelWorker.Slot slot, Assignment assignment) {
    this.slot = slot;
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

  boolean isOver() {
    return fiber.isOver();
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
            slot.ask();
          }
        });
  }

  private void run() {
    try {
      TaskResult result = progress.watch(this::work);
      job.results.put(id, result);
      report(scheduler -> scheduler.succeeded(result, world.time.now()));
    } catch (IOException | UncheckedIOException e) {
      fail(TaskFailure.Blame.INFRASTRUCTURE);
    } catch (ProgramException e) {
      fail(TaskFailure.Blame.PROGRAM);
    }
  }

  private TaskResult work() throws IOException {
    job.assignments.put(id, assignment);
    Map<ShuffleInput, Input> results = fetchResults();
    List<PassRecord> records = List.of();
    if (assignment.split() == null) {
      Input input = fetch(assignment.shuffleInput());
      inputDigest += input.digest();
      records = input.parts();
    }
    progress.noteFetched();
    awaitUntil(
        () ->
            assignment.split() == null
                || assignment.split().holders().isEmpty()
                || assignment.split().holders().stream()
                    .anyMatch(holder -> world.cluster.node(holder).serves()));
    for (AssignedPass work : assignment.passes()) {
      records = List.of(runPass(work, results, records));
      passes.addAll(records);
    }
    if (assignment.split() != null) {
      progress.counters().add(EngineCounter.COMBINE_INPUT_RECORDS, 100);
      progress
          .counters()
          .add(
              EngineCounter.COMBINE_OUTPUT_RECORDS,
              ModelProgram.shrinks(assignment.split()) ? 1 : 100);
    }
    compute();
    job.passes.put(id, passes);
    PassRecord last = Iterables.getLast(passes);
    boolean keeps = !last.sink().equals(Sink.Result.UNREAD);
    if (keeps) {
      keep();
    }
    return new TaskResult(
        id,
        progress.counters().snapshot(),
        id.task().isMap() ? Distance.NODE : null,
        inputDigest,
        keeps ? last.output() : 0,
        keeps ? 1 : 0,
        List.of(),
        files,
        null);
  }

  private Map<ShuffleInput, Input> fetchResults() throws IOException {
    Map<ShuffleInput, Input> results = new HashMap<>();
    for (ResultFile file :
        assignment.passes().stream().flatMap(work -> work.files().stream()).toList()) {
      if (!results.containsKey(file.parts())) {
        StageId key = file.parts().producers().get(0).inRound(0);
        Input copy = slot.resultFiles.get(key);
        if (copy == null || copy.digest() != file.digest()) {
          copy = fetch(file.parts());
          slot.resultFiles.put(key, copy);
        }
        results.put(file.parts(), copy);
        inputDigest += copy.digest();
      }
    }
    return results;
  }

  private PassRecord runPass(
      AssignedPass work, Map<ShuffleInput, Input> results, List<PassRecord> records)
      throws IOException {
    Pass pass = work.pass();
    PassId.Share share = PassId.shareOf(pass, id.task());
    List<Long> input = new ArrayList<>();
    work.files()
        .forEach(
            file -> input.addAll(read(results.get(file.parts()).parts(), Sink.Result::forLines)));
    input.addAll(read(records, formFor(pass)));
    PassRecord record;
    if (pass.kind() == Pass.Kind.PUBLISH) {
      record =
          new PassRecord(share, pass.sink(), records.get(0).partName(), input, input.get(0), 0);
    } else {
      long output =
          job.program.outputOf(
              share, assignment.split(), input, assignment.previousCounters().display());
      job.program
          .countersOf(share.pass(), output)
          .forEach((name, value) -> progress.counters().user(ModelProgram.GROUP, name).add(value));
      long noise = world.faults.strikes(Faults.Kind.OUTPUT_DIFFERS) ? world.random.nextLong() : 0;
      record = new PassRecord(share, pass.sink(), work.partName(), input, output + noise, noise);
    }
    if (work.output() != null && pass.sink() instanceof Sink.Result && id.stage().round() == 0) {
      Location folder = work.output().folder();
      FinishedUpload file = register(world.store.begin(folder.child(record.partName()), folder));
      job.uploaded.put(file.upload().id(), record.output());
      files.add(file);
    }
    return record;
  }

  private Predicate<Sink.Result> formFor(Pass pass) {
    if (pass.kind() == Pass.Kind.PUBLISH) {
      return Sink.Result::holdsFiles;
    }
    return Iterables.find(job.steps, step -> step.name().equals(pass.step())).isJava()
        ? Sink.Result::forJava
        : Sink.Result::forLines;
  }

  private static List<Long> read(List<PassRecord> parts, Predicate<Sink.Result> hasForm) {
    Invariants.check(
        parts.stream()
            .allMatch(part -> !(part.sink() instanceof Sink.Result result) || hasForm.test(result)),
        "a result was not kept in the form that is read");
    return parts.stream().map(PassRecord::output).toList();
  }

  private Input fetch(ShuffleInput input) throws IOException {
    List<PartitionFetcher.Piece> pieces =
        new PartitionFetcher(id, input, worker.tracker, this::download, MemoryStore.IN_TURN)
            .fetchAll(progress.counters());
    if (!pieces.isEmpty() && world.faults.strikes(Faults.Kind.OUTPUT_CORRUPT)) {
      damagedOutput = pieces.get(world.random.nextInt(pieces.size())).output().attempt();
      job.stored.remove(damagedOutput);
      if (job.saved.containsKey(damagedOutput)) {
        job.hasDamagedSave = true;
        world.store.delete(job.saved.get(damagedOutput));
      }
      throw new IOException("a run is corrupt");
    }
    return new Input(
        pieces.stream()
            .map(
                piece ->
                    Iterables.getLast(
                        job.passes.get(AttemptId.parse(piece.segment().file().toString()))))
            .toList(),
        PartitionFetcher.digestOf(pieces));
  }

  /** A segment's file is named after the attempt whose bytes it stands for. */
  private Map<AttemptId, Segment> download(String name, List<AttemptId> outputs)
      throws IOException {
    ModelCluster.Node node = world.cluster.node(name);
    boolean isStore = name.equals(MapOutput.STORE);
    await(then -> world.time.after(world.random.nextLong(1_000), () -> then.accept(name)));
    if (worker.pod.node.isCutOff
        || (isStore ? world.faults.strikes(Faults.Kind.STORE_FAILS, 10) : !node.serves())) {
      IOException silence = new IOException("there is no answer");
      if (isStore) {
        throw new UncheckedIOException(silence);
      }
      throw silence;
    } // The store is the place of output that has no node.
    return Maps.toMap(
        Iterables.filter(outputs, output -> job.isKept(output) && job.stored.get(output) == node),
        output -> new Segment(Path.of(output.toString()), 0, 1));
  }

  private FinishedUpload register(Upload upload) throws IOException {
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
      progress.counters().noteProgress();
    }
    if (job.program.countsTime() && assignment.passes().get(0).pass().kind() != Pass.Kind.PUBLISH) {
      progress.counters().user(ModelProgram.GROUP, "millis").add(world.time.now());
    }
    if (faults.strikes(Faults.Kind.PROGRAM_THROWS)) {
      job.faultyAttempts.add(id);
      throw new ProgramException("injected");
    } else if (faults.strikes(Faults.Kind.DISK_ERROR)) {
      throw new IOException("the disk failed");
    }
  }

  /** Gives the output to the node's agent, or to the store. */
  private void keep() throws IOException {
    if (!assignment.isSaved()) {
      awaitUntil(() -> worker.pod.node.hasAgent);
      job.stored.put(id, worker.pod.node);
      return;
    }
    FinishedUpload file =
        register(
            new SavedRounds(
                    OutputFolder.of(assignment.jobOutput(), world.store, MemoryStore.IN_TURN))
                .begin(id));
    sleep(world.random.nextLong(world.faults.strikes(Faults.Kind.STORE_SLOW) ? 30_000 : 500));
    try {
      world.store.complete(file);
    } catch (CommitConflictException e) {
      throw new IOException("the job has ended", e);
    }
    job.saved.put(id, file.upload().target());
  }

  private void fail(TaskFailure.Blame blame) {
    abortUnconfirmed();
    TaskFailure failure = new TaskFailure(id, blame, "injected", damagedOutput);
    report(scheduler -> scheduler.failed(failure, world.time.now()));
  }

  private void report(Function<Scheduler, Boolean> outcome) {
    worker.link.call(outcome, isTaken -> slot.ask());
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
