package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * An attempt that follows the workers' protocol. A map's whole output is one number, which is also
 * its digest.
 */
final class ModelAttempt {
  private final ModelJob job;
  private final FaultSimulation world;
  private final ModelWorker worker;
  private final Assignment assignment;
  private final AttemptId id;
  private final Map<Integer, MapOutput> wanted = new TreeMap<>();
  private final Map<Integer, MapOutput> fetched = new TreeMap<>();
  private final List<FinishedUpload> files = new ArrayList<>();
  private Upload unconfirmed;
  private int logPosition;
  private boolean needsMaps;
  private boolean hangs;
  private boolean isOver;

  ModelAttempt(ModelJob job, ModelWorker worker, Assignment assignment) {
    this.job = job;
    this.worker = worker;
    this.assignment = assignment;
    world = job.world;
    id = assignment.attempt();
    needsMaps = !id.task().isMap();
  }

  void begin() {
    later(1_000, this::beat);
    if (needsMaps) {
      readLog(List.of(), List.of());
    } else {
      readSplit();
    }
  }

  /** Stops at once, as when the process dies. */
  void abandon() {
    isOver = true;
    if (unconfirmed != null) {
      job.orphans.add(unconfirmed);
    }
  }

  private void beat() {
    Heartbeat heartbeat = new Heartbeat(id, hangs ? 0 : world.time.now(), needsMaps, null);
    worker.link.call(
        scheduler -> scheduler.heartbeat(heartbeat, world.time.now()),
        isWanted -> {
          if (isWanted) {
            later(1_000, this::beat);
          } else if (!isOver) {
            end();
            worker.ask();
          }
        });
  }

  private void readSplit() {
    if (assignment.split().holders().stream()
        .noneMatch(holder -> world.cluster.node(holder).serves())) {
      later(1_000, this::readSplit);
    } else if (job.policy.partitions() == 0) {
      openUpload();
    } else {
      compute();
    }
  }

  private void readLog(List<AttemptId> lost, List<String> unreachable) {
    MapOutputQuery query = new MapOutputQuery(id, logPosition, lost, unreachable);
    worker.link.call(
        scheduler -> {
          scheduler.noteFetchTrouble(query, world.time.now());
          return scheduler.mapOutputs(query.position());
        },
        page -> {
          logPosition += page.outputs().size();
          page.outputs().forEach(this::want);
          later(0, this::fetch);
        });
  }

  private void want(MapOutput output) {
    int map = output.attempt().task().index();
    if (!fetched.containsKey(map) || fetched.get(map).digest() != output.digest()) {
      fetched.remove(map);
      wanted.put(map, output);
    }
  }

  private void fetch() {
    List<AttemptId> lost = new ArrayList<>();
    List<String> unreachable = new ArrayList<>();
    for (MapOutput output : List.copyOf(wanted.values())) {
      int map = output.attempt().task().index();
      ModelCluster.Node node = world.cluster.node(output.node());
      if (!node.serves() || worker.pod.node.isCutOff) {
        unreachable.add(node.name);
      } else if (job.stored.get(output.attempt()) == node) {
        fetched.put(map, wanted.remove(map));
      } else {
        lost.add(wanted.remove(map).attempt());
      }
    }
    if (fetched.size() < assignment.maps()) {
      later(1_000, () -> readLog(lost, unreachable));
    } else if (world.faults.strikes(Faults.Kind.OUTPUT_CORRUPT)) {
      AttemptId damaged = fetched.get(world.random.nextInt(fetched.size())).attempt();
      job.stored.remove(damaged);
      fail(TaskFailure.Blame.INFRASTRUCTURE, damaged);
    } else {
      needsMaps = false;
      job.inputs.put(
          id,
          Map.copyOf(
              Maps.transformValues(fetched, output -> job.results.get(output.attempt()).digest())));
      openUpload();
    }
  }

  private void openUpload() {
    Upload upload =
        world.store.begin(
            FaultSimulation.OUTPUT.child(id.task().partName()), FaultSimulation.OUTPUT);
    unconfirmed = upload;
    worker.link.register(
        new OpenedUpload(id, upload),
        isWanted ->
            later(
                0,
                () -> {
                  if (isWanted) {
                    unconfirmed = null;
                    files.add(new FinishedUpload(upload, upload.id().length(), List.of("etag")));
                    compute();
                  } else {
                    fail(TaskFailure.Blame.INFRASTRUCTURE, null);
                  }
                }));
  }

  private void compute() {
    Faults faults = world.faults;
    long millis =
        world.random.nextLong(100, 4_000) * (faults.strikes(Faults.Kind.TASK_STRAGGLES) ? 10 : 1);
    if (faults.strikes(Faults.Kind.PROGRAM_HANGS)) {
      job.faultyAttempts.add(id);
      hangs = true;
    } else if (faults.strikes(Faults.Kind.PROGRAM_THROWS)) {
      job.faultyAttempts.add(id);
      later(millis, () -> fail(TaskFailure.Blame.PROGRAM, null));
    } else if (faults.strikes(Faults.Kind.DISK_ERROR)) {
      later(millis, () -> fail(TaskFailure.Blame.INFRASTRUCTURE, null));
    } else {
      later(millis, this::succeed);
    }
  }

  private void succeed() {
    boolean isMap = id.task().isMap();
    if (isMap && !worker.pod.node.hasAgent) {
      later(1_000, this::succeed);
      return;
    }
    long digest = fetched.values().stream().mapToLong(MapOutput::inputDigestTerm).sum();
    if (isMap) {
      digest = world.faults.strikes(Faults.Kind.MAPPER_DIFFERS) ? world.random.nextLong() : 0;
      job.stored.put(id, worker.pod.node);
    }
    Map<String, Long> counters =
        new TreeMap<>(Map.of("model.tasks", 1L, "model.random", world.random.nextLong(1 << 30)));
    TaskResult result =
        new TaskResult(id, counters, isMap ? Distance.NODE : null, digest, 1, List.of(), files);
    job.results.put(id, result);
    report(scheduler -> scheduler.succeeded(result, world.time.now()));
  }

  private void fail(TaskFailure.Blame blame, AttemptId damaged) {
    report(
        scheduler ->
            scheduler.failed(new TaskFailure(id, blame, "injected", damaged), world.time.now()));
  }

  private void report(Function<Scheduler, Boolean> outcome) {
    end();
    worker.link.call(outcome, isTaken -> worker.ask());
  }

  private void end() {
    isOver = true;
    if (unconfirmed != null) {
      world.store.abort(unconfirmed);
      unconfirmed = null;
    }
  }

  private void later(long millis, Runnable step) {
    world.time.after(
        millis,
        () -> {
          if (!isOver) {
            step.run();
          }
        });
  }
}
