package io.kubemapreduce.runtime.coordinator.scheduler;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.coordinator.state.StageGraph;
import io.kubemapreduce.runtime.coordinator.state.StageState;
import io.kubemapreduce.runtime.coordinator.state.TaskState;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.Role;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tasks that are not done: those that wait, and the attempts that run. */
final class PendingTasks {
  private final int epoch;

  /** The tasks of all map stages share one queue, in which each has its place in this list. */
  private final List<TaskState> maps;

  private final Map<StageState, Integer> firstMapOf = new HashMap<>();
  private final SplitQueue splits;
  private final Map<StageState, Deque<TaskState>> partitions = new LinkedHashMap<>();
  private final Map<TaskState, List<RunningAttempt>> running = new LinkedHashMap<>();
  private final Map<TaskState, Integer> attemptsBegun = new HashMap<>();
  private int runningMaps;

  PendingTasks(StageGraph graph, int epoch) {
    this.epoch = epoch;
    maps = new ArrayList<>();
    for (StageState stage : graph.stages()) {
      if (stage.id().role() == Role.MAP) {
        firstMapOf.put(stage, maps.size());
        maps.addAll(stage.tasks());
      } else {
        partitions.put(
            stage,
            stage.tasks().stream()
                .filter(task -> !task.isDone())
                .collect(Collectors.toCollection(ArrayDeque::new)));
      }
    }
    splits =
        new SplitQueue(
            Lists.transform(maps, task -> requireNonNull(task.split())),
            IntStream.range(0, maps.size()).filter(index -> !maps.get(index).isDone()));
  }

  SplitQueue splits() {
    return splits;
  }

  /** Returns the task of a split that was taken from {@link #splits}. */
  TaskState mapOf(int split) {
    return maps.get(split);
  }

  /** Takes a task of the earliest reduce stage that has one waiting and passes a test. */
  Optional<TaskState> takePartition(Predicate<StageState> mayStart) {
    return partitions.entrySet().stream()
        .filter(stage -> !stage.getValue().isEmpty() && mayStart.test(stage.getKey()))
        .findFirst()
        .map(stage -> stage.getValue().remove());
  }

  /** Makes a task wait for a worker again, ahead of the others. */
  void requeue(TaskState task) {
    if (task.id().isMap()) {
      splits.addFirst(requireNonNull(firstMapOf.get(task.stage())) + task.id().index());
    } else {
      requireNonNull(partitions.get(task.stage())).addFirst(task);
    }
  }

  RunningAttempt begin(TaskState task, WorkerState worker, long nowMillis) {
    AttemptId id = new AttemptId(task.id(), epoch, attemptsBegun.merge(task, 1, Integer::sum));
    RunningAttempt attempt = new RunningAttempt(id, task, worker, nowMillis);
    runningMaps += id.task().isMap() && !isRunning(task) ? 1 : 0;
    running.computeIfAbsent(task, first -> new ArrayList<>()).add(attempt);
    worker.attempt = attempt;
    worker.standsBy = false;
    return attempt;
  }

  void end(RunningAttempt attempt) {
    List<RunningAttempt> attempts = requireNonNull(running.get(attempt.task));
    attempts.remove(attempt);
    attempt.worker.attempt = null;
    if (attempts.isEmpty()) {
      running.remove(attempt.task);
      runningMaps -= attempt.id.task().isMap() ? 1 : 0;
    }
  }

  List<RunningAttempt> attemptsOf(TaskState task) {
    return List.copyOf(running.getOrDefault(task, List.of()));
  }

  Stream<RunningAttempt> attempts() {
    return running.values().stream().flatMap(List::stream);
  }

  boolean isRunning(TaskState task) {
    return running.containsKey(task);
  }

  /** Whether a task of a reduce stage waits for a worker. */
  boolean hasWaitingPartition(StageState stage) {
    return partitions.containsKey(stage) && !partitions.get(stage).isEmpty();
  }

  int waiting(Role role) {
    return role == Role.MAP
        ? splits.size()
        : partitions.values().stream().mapToInt(Deque::size).sum();
  }

  int running(Role role) {
    return role == Role.MAP ? runningMaps : running.size() - runningMaps;
  }
}
