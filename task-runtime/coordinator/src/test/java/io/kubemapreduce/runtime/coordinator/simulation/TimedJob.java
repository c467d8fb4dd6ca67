package io.kubemapreduce.runtime.coordinator.simulation;

import static com.google.common.base.Preconditions.checkState;

import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.Policy;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.Order;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;

/** The real {@link Scheduler} on a fake clock, with workers that take time and never fail. */
final class TimedJob {
  /** What a map reads from its own node in a second. */
  static final long BYTES_PER_SECOND = 12 << 20;

  private static final Map<Distance, Double> READ_SLOWDOWN =
      Map.of(Distance.NODE, 1.0, Distance.ZONE, 1.5, Distance.CROSS_ZONE, 3.0);
  private static final long SYNC_MILLIS = 500;
  private static final long ASK_AGAIN_MILLIS = 100;
  private static final long HEARTBEAT_MILLIS = 1_000;
  private static final long CALL_MILLIS = 5;
  private static final long GIVE_UP_MILLIS = Duration.ofHours(3).toMillis();

  final Timeline time = new Timeline();
  final ModelCluster cluster;
  final List<JournalEntry> journal = new ArrayList<>();
  final List<Start> starts = new ArrayList<>();
  Integer mapParallelism;
  Integer reduceParallelism;
  IntToLongFunction reduceMillis = partition -> 10_000;

  private final List<Runnable> waitingForMaps = new ArrayList<>();
  private Scheduler scheduler;
  private long inputDigest;

  /** An attempt as it was handed out. */
  record Start(AttemptId attempt, String node, long millis) {}

  TimedJob(long seed, int nodes, int zones, int podsPerNode) {
    cluster = new ModelCluster(time, new Random(seed), nodes, zones, podsPerNode);
  }

  static long localMillis(Split split) {
    return split.length() * 1_000 / BYTES_PER_SECOND;
  }

  /** Runs the job up to its commit. */
  Progress run(Policy policy, List<Split> splits) {
    journal.addAll(List.of(new JournalEntry.Started("only", 0), new JournalEntry.Planned(splits)));
    scheduler = new Scheduler(policy, journal, 0);
    ModelCluster.Crew crew = cluster.new Crew();
    time.repeat(
        SYNC_MILLIS,
        () -> {
          crew.sync(scheduler, mapParallelism, reduceParallelism, false, this::ask);
          return true;
        });
    while (!scheduler.isClosed()) {
      checkState(time.now() < GIVE_UP_MILLIS, "the job is stuck");
      time.runNext();
    }
    journal.addAll(scheduler.drainJournal());
    return progress();
  }

  Progress progress() {
    return scheduler.progress();
  }

  private void ask(ModelCluster.Pod pod) {
    Order order = pod.hasEnded() ? Order.EXIT : scheduler.next(pod.id(), time.now());
    if (order.exit()) {
      pod.end();
    } else if (order.assignment() == null) {
      time.after(ASK_AGAIN_MILLIS, () -> ask(pod));
    } else {
      starts.add(new Start(order.assignment().attempt(), pod.node.name, time.now()));
      new Work(pod, order.assignment()).begin();
    }
  }

  private final class Work {
    private final ModelCluster.Pod pod;
    private final AttemptId attempt;
    private final Split split;
    private boolean isOver;

    Work(ModelCluster.Pod pod, Assignment assignment) {
      this.pod = pod;
      attempt = assignment.attempt();
      split = assignment.split();
    }

    void begin() {
      time.repeat(HEARTBEAT_MILLIS, this::beat);
      if (split != null) {
        take(localMillis(split) * READ_SLOWDOWN.get(distance()));
      } else if (scheduler.areMapsDone()) {
        take(reduceMillis.applyAsLong(attempt.task().index()));
      } else {
        waitingForMaps.add(() -> take(reduceMillis.applyAsLong(attempt.task().index())));
      }
    }

    private void take(double millis) {
      time.after((long) (millis * pod.node.slowdown), this::finish);
    }

    private boolean beat() {
      if (!isOver
          && !scheduler.heartbeat(
              new Heartbeat(attempt, time.now(), split == null && !scheduler.areMapsDone(), null),
              time.now())) {
        moveOn();
      }
      return !isOver;
    }

    private void finish() {
      if (isOver) {
        return;
      }
      TaskResult result =
          split == null
              ? new TaskResult(attempt, counters(), null, inputDigest, 0, List.of(), List.of())
              : new TaskResult(
                  attempt, counters(), distance(), 0, split.length(), List.of(), List.of());
      if (scheduler.succeeded(result, time.now()) && split != null) {
        inputDigest += new MapOutput(attempt, pod.node.name, 0).inputDigestTerm();
        if (scheduler.areMapsDone()) {
          waitingForMaps.forEach(Runnable::run);
        }
      }
      moveOn();
    }

    private void moveOn() {
      isOver = true;
      time.after(CALL_MILLIS, () -> ask(pod));
    }

    /** Has every counter of the engine, because they are most of what a coordinator keeps. */
    private Map<String, Long> counters() {
      Map<String, Long> counters = new LinkedHashMap<>();
      for (EngineCounter counter : EngineCounter.values()) {
        counters.put(counter.name(), 1_000_000 + time.now());
      }
      return counters;
    }

    private Distance distance() {
      if (split.holders().contains(pod.node.name)) {
        return Distance.NODE;
      }
      return split.holders().stream()
              .anyMatch(holder -> cluster.node(holder).zone.equals(pod.node.zone))
          ? Distance.ZONE
          : Distance.CROSS_ZONE;
    }
  }
}
