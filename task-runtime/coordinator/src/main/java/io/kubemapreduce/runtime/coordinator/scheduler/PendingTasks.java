package io.kubemapreduce.runtime.coordinator.scheduler;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tasks that are not done: those that wait, and the attempts that run. */
final class PendingTasks {
  private final int epoch;
  private final SplitQueue splits;
  private final Deque<Integer> partitions = new ArrayDeque<>();
  private final Map<TaskId, List<RunningAttempt>> running = new LinkedHashMap<>();
  private final Map<TaskId, Integer> attemptsBegun = new HashMap<>();
  private int runningMaps;

  PendingTasks(JobState state, int epoch) {
    this.epoch = epoch;
    splits = new SplitQueue(state.splits(), unfinished(state, Role.MAP));
    unfinished(state, Role.REDUCE).forEach(partitions::add);
  }

  SplitQueue splits() {
    return splits;
  }

  Optional<TaskId> takePartition() {
    return Optional.ofNullable(partitions.poll()).map(TaskId::reduce);
  }

  /** Makes a task wait for a worker again, ahead of the others. */
  void requeue(TaskId task) {
    if (task.isMap()) {
      splits.addFirst(task.index());
    } else {
      partitions.addFirst(task.index());
    }
  }

  RunningAttempt begin(TaskId task, WorkerState seat, long nowMillis) {
    RunningAttempt attempt =
        new RunningAttempt(
            new AttemptId(task, epoch, attemptsBegun.merge(task, 1, Integer::sum)),
            seat,
            nowMillis);
    runningMaps += task.isMap() && !isRunning(task) ? 1 : 0;
    running.computeIfAbsent(task, first -> new ArrayList<>()).add(attempt);
    seat.attempt = attempt;
    seat.standsBy = false;
    return attempt;
  }

  void end(RunningAttempt attempt) {
    TaskId task = attempt.id.task();
    List<RunningAttempt> attempts = requireNonNull(running.get(task));
    attempts.remove(attempt);
    attempt.seat.attempt = null;
    if (attempts.isEmpty()) {
      running.remove(task);
      runningMaps -= task.isMap() ? 1 : 0;
    }
  }

  Optional<RunningAttempt> find(AttemptId id) {
    return attemptsOf(id.task()).stream().filter(attempt -> attempt.id.equals(id)).findFirst();
  }

  List<RunningAttempt> attemptsOf(TaskId task) {
    return List.copyOf(running.getOrDefault(task, List.of()));
  }

  Stream<RunningAttempt> attemptsIn(Role role) {
    return running.values().stream()
        .flatMap(List::stream)
        .filter(attempt -> attempt.id.task().role() == role);
  }

  boolean isRunning(TaskId task) {
    return running.containsKey(task);
  }

  int waiting(Role role) {
    return role == Role.MAP ? splits.size() : partitions.size();
  }

  int running(Role role) {
    return role == Role.MAP ? runningMaps : running.size() - runningMaps;
  }

  private static IntStream unfinished(JobState state, Role role) {
    return IntStream.range(0, state.total(role))
        .filter(index -> !state.of(new TaskId(role, index)).isDone);
  }
}
