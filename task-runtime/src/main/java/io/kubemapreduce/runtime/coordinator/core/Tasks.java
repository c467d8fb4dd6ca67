package io.kubemapreduce.runtime.coordinator.core;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.sync.Role;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.TaskId;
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
final class Tasks {
  private final int epoch;
  private final SplitQueue splits;
  private final Deque<Integer> partitions = new ArrayDeque<>();
  private final Map<TaskId, List<Attempt>> running = new LinkedHashMap<>();
  private final Map<TaskId, Integer> attemptsBegun = new HashMap<>();
  private int runningMaps;

  Tasks(Ledger ledger, int epoch) {
    this.epoch = epoch;
    splits = new SplitQueue(ledger.splits(), unfinished(ledger, Role.MAP));
    unfinished(ledger, Role.REDUCE).forEach(partitions::add);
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

  Attempt begin(TaskId task, Seat seat, long nowMillis) {
    Attempt attempt =
        new Attempt(
            new AttemptId(task, epoch, attemptsBegun.merge(task, 1, Integer::sum)),
            seat,
            nowMillis);
    runningMaps += task.isMap() && !isRunning(task) ? 1 : 0;
    running.computeIfAbsent(task, first -> new ArrayList<>()).add(attempt);
    seat.attempt = attempt;
    seat.standsBy = false;
    return attempt;
  }

  void end(Attempt attempt) {
    TaskId task = attempt.id.task();
    List<Attempt> attempts = requireNonNull(running.get(task));
    attempts.remove(attempt);
    attempt.seat.attempt = null;
    if (attempts.isEmpty()) {
      running.remove(task);
      runningMaps -= task.isMap() ? 1 : 0;
    }
  }

  Optional<Attempt> find(AttemptId id) {
    return attemptsOf(id.task()).stream().filter(attempt -> attempt.id.equals(id)).findFirst();
  }

  List<Attempt> attemptsOf(TaskId task) {
    return List.copyOf(running.getOrDefault(task, List.of()));
  }

  Stream<Attempt> attemptsIn(Role role) {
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

  private static IntStream unfinished(Ledger ledger, Role role) {
    return IntStream.range(0, ledger.total(role))
        .filter(index -> !ledger.of(new TaskId(role, index)).isDone);
  }
}
