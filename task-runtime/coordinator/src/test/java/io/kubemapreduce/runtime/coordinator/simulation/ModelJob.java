package io.kubemapreduce.runtime.coordinator.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.DataflowBuilder;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.StepPlan;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** A job as its operator runs it, with the truth about what its attempts did. */
final class ModelJob {
  /** Shorter than a silent worker is given, so that taking silence for a hang would show. */
  private static final int TASK_TIMEOUT_SECONDS = 45;

  final FaultSimulation world;
  final JobId id;
  final TaskPolicy policy;
  final List<StepPlan> steps;
  final int saveEvery;
  final Dataflow dataflow;
  final ModelProgram program;
  final Meaning meaning;
  final List<ModelWorker> workers = new ArrayList<>();
  final SharingAudit sharing = new SharingAudit(this);

  /** The map output that is on disk, and where. */
  final Map<AttemptId, ModelCluster.Node> stored = new LinkedHashMap<>();

  final Map<AttemptId, TaskResult> results = new HashMap<>();

  final Map<AttemptId, Assignment> assignments = new HashMap<>();
  final Map<AttemptId, List<PassRecord>> passes = new HashMap<>();

  /** The file of each attempt that has saved a round. It may have been deleted since. */
  final Map<AttemptId, Location> saved = new HashMap<>();

  /** The content of each upload to an output, by its id. */
  final Map<String, Long> uploaded = new HashMap<>();

  /** Attempts whose program threw or hung, and workers that ran out of memory. */
  final Set<AttemptId> faultyAttempts = new HashSet<>();

  final Set<String> crashedWorkers = new HashSet<>();
  final Map<AttemptId, String> workerOf = new HashMap<>();

  /** Uploads whose worker died before a coordinator had confirmed them. They hold no bytes. */
  final Set<Upload> orphans = new HashSet<>();

  boolean isDeleted;
  boolean hasVanished;
  boolean hasLostUploads;
  boolean hasDamagedSave;
  int reducePods;
  long startMillis;
  Progress finalWord;

  private final List<ModelCoordinator> coordinators = new ArrayList<>();
  private final long stepsSeed;
  private ModelCoordinator current;
  private int mapParallelism;
  private int reduceParallelism;
  private long operatorBackMillis;

  ModelJob(FaultSimulation world, String uid, long stepsSeed, Destination.Mode mode) {
    this.stepsSeed = stepsSeed;
    this.world = world;
    Random random = world.random;
    id = new JobId("default", world.reruns == null ? "job" : "job-" + uid, uid);
    policy = new TaskPolicy(random.nextInt(1, 4), random.nextInt(4) > 0, TASK_TIMEOUT_SECONDS);
    RandomSteps maker = new RandomSteps(new Random(stepsSeed), world.nodes, id, mode);
    // A replacement is about commits, so most of its jobs are short.
    boolean isPlain = world.reruns == null ? stepsSeed % 6 == 0 : stepsSeed % 3 != 0;
    steps = world.hasDriver || isPlain ? maker.plain(!world.hasDriver) : maker.named();
    saveEvery = random.nextInt(4);
    dataflow = new DataflowBuilder(steps, policy).build(saveEvery);
    program = new ModelProgram(random);
    meaning = new Meaning(steps, program, share -> 0);
    pickParallelism();
  }

  void start() {
    startMillis = world.time.now();
    startCoordinator();
    world.time.repeat(1_000, this::operate);
  }

  boolean hasStarted() {
    return !coordinators.isEmpty();
  }

  boolean replaces(Location folder) {
    return dataflow.outputs().stream()
        .anyMatch(output -> output.folder().equals(folder) && output.replaces());
  }

  /** Whether the job has ended, and nothing of it runs any more. */
  boolean isAtRest() {
    return isOver()
        && workers.isEmpty()
        && coordinators.stream().allMatch(ModelCoordinator::isOver);
  }

  /** Whether an attempt's output is on its node or in the store. */
  boolean isKept(AttemptId attempt) {
    return stored.containsKey(attempt)
        || (saved.containsKey(attempt) && world.store.stat(saved.get(attempt)).isPresent());
  }

  /** Whether it has had more reduce pods than may run at once. */
  boolean hasReplacedReducer() {
    return reducePods > reduceParallelism;
  }

  boolean isCurrent(ModelCoordinator coordinator) {
    return coordinator == current;
  }

  /** Starts a successor in a while, whether or not this coordinator is really dead. */
  void replace(ModelCoordinator coordinator) {
    if (isCurrent(coordinator)) {
      dismissCurrent();
      world.time.after(world.random.nextInt(100, 5_000), this::startCoordinator);
    }
  }

  void hearFinalWord(ModelCoordinator coordinator, Progress result) {
    if (isCurrent(coordinator)) {
      finalWord = result;
      dismissCurrent();
    }
  }

  boolean holdsClaim() {
    return world
        .store
        .get(FaultSimulation.OUTPUT.child("_kmr/commit"))
        .filter(claim -> new String(claim, UTF_8).contains('"' + id.uid() + '"'))
        .isPresent();
  }

  /** Ends the job with no successor, as {@code kill -9} does. Someone runs it again later. */
  void vanish() {
    hasVanished = true;
    if (world.reruns != null) {
      world.reruns.noteDeath(current);
    }
    dismissCurrent();
    for (Upload upload : finishedUploads()) {
      if (world.faults.strikes(Faults.Kind.UPLOAD_EXPIRES)) {
        lose(upload);
      }
    }
    world.addJob(20_000, stepsSeed);
  }

  /** Aborts an upload, as a bucket's rule or a person might. */
  void loseAnUpload() {
    List<Upload> uploads = finishedUploads();
    if (!uploads.isEmpty()) {
      lose(uploads.get(world.random.nextInt(uploads.size())));
    }
  }

  void losePower(ModelCluster.Node node, boolean losesDisk) {
    List.copyOf(workers).stream()
        .filter(worker -> worker.pod.node == node)
        .forEach(ModelWorker::die);
    if (losesDisk) {
      stored.values().removeIf(node::equals);
    }
  }

  /** Has each node delete the output that a release covers, unless the request goes astray. */
  void release(OutputRelease release) {
    for (String name : release.nodes()) {
      ModelCluster.Node node = world.cluster.node(name);
      if (node.serves() && !world.faults.strikes(Faults.Kind.RELEASE_LOST)) {
        world.time.after(
            world.random.nextLong(world.faults.strikes(Faults.Kind.RELEASE_LATE) ? 60_000 : 20),
            () ->
                stored
                    .entrySet()
                    .removeIf(
                        output -> output.getValue() == node && release.covers(output.getKey())));
      }
    }
  }

  /** Unwinds its fibers, so that a seed that has failed leaves no threads. */
  void kill() {
    coordinators.forEach(ModelCoordinator::kill);
    List.copyOf(workers).forEach(ModelWorker::die);
  }

  boolean isOver() {
    return finalWord != null || hasVanished;
  }

  private List<Upload> finishedUploads() {
    return results.values().stream()
        .sorted(Comparator.comparing(done -> done.attempt().toString()))
        .flatMap(result -> result.files().stream())
        .map(FinishedUpload::upload)
        .toList();
  }

  private void lose(Upload upload) {
    if (world.store.uploads.remove(upload)) {
      hasLostUploads = true;
      if (world.reruns != null) {
        world.reruns.noteLostUpload(upload);
      }
    }
  }

  private void startCoordinator() {
    current = new ModelCoordinator(this, "coordinator-" + coordinators.size());
    coordinators.add(current);
    current.start();
  }

  private void dismissCurrent() {
    current.crew.disband();
    current = null;
  }

  private boolean operate() {
    Faults faults = world.faults;
    isDeleted |= faults.strikes(Faults.Kind.JOB_DELETED);
    if (faults.strikes(Faults.Kind.PARALLELISM_CHANGES)) {
      pickParallelism();
    }
    if (faults.strikes(Faults.Kind.OPERATOR_AWAY)) {
      operatorBackMillis = world.time.now() + world.random.nextLong(40_000);
    }
    ModelCoordinator coordinator = current;
    if (coordinator == null) {
      return !isOver();
    }
    if (faults.strikes(Faults.Kind.COORDINATOR_DIES)) {
      coordinator.kill();
      replace(coordinator);
    } else if (faults.strikes(Faults.Kind.COORDINATOR_PRESUMED_DEAD)) {
      replace(coordinator);
    } else if (world.time.now() >= operatorBackMillis) {
      coordinator.sync(mapParallelism, reduceParallelism, isDeleted);
    }
    return true;
  }

  private void pickParallelism() {
    mapParallelism = world.random.nextInt(1, 5);
    reduceParallelism = world.random.nextInt(1, 4);
  }
}
