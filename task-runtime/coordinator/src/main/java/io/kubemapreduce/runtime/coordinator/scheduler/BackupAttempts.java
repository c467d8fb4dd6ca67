package io.kubemapreduce.runtime.coordinator.scheduler;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Races stragglers. Once a phase has no task left to hand out, a few idle workers stand by, each on
 * a node of its own. An attempt that takes several times what its size suggests gets one rival.
 */
final class BackupAttempts {
  private static final double SLOWDOWN = 2.5;

  /** Below this, a difference says more about a cold JVM than about the machine. */
  private static final long MIN_MILLIS = 3_000;

  /** With two nodes among them, one is always apart from the straggler. */
  private static final int MIN_STANDING_BY = 2;

  private static final int ATTEMPTS_PER_STANDBY = 10;

  private final JobState state;
  private final PendingTasks tasks;
  private final WorkerRegistry workers;
  private final Map<Role, Pace> paces = Map.of(Role.MAP, new Pace(), Role.REDUCE, new Pace());
  private long mapsDoneMillis;

  /** Sums over the attempts that have succeeded. */
  private static final class Pace {
    int attempts;
    long millis;
    long bytes;
  }

  BackupAttempts(JobState state, PendingTasks tasks, WorkerRegistry workers) {
    this.state = state;
    this.tasks = tasks;
    this.workers = workers;
  }

  void noteSuccess(RunningAttempt attempt, long nowMillis) {
    Pace pace = paceOf(attempt);
    pace.attempts++;
    pace.millis += workedMillis(attempt, nowMillis);
    pace.bytes += bytesOf(attempt);
    if (attempt.id.task().isMap()) {
      mapsDoneMillis = nowMillis;
    }
  }

  /** Returns the attempt that an idle worker should race, if there is one. */
  Optional<RunningAttempt> stragglerFor(WorkerState seat, long nowMillis) {
    return rivalsOf(seat)
        .filter(
            attempt ->
                !attempt.needsMaps
                    && paceOf(attempt).attempts > 0
                    && workedMillis(attempt, nowMillis) > patienceMillis(attempt))
        .min(Comparator.comparingLong(attempt -> attempt.startMillis));
  }

  /** Returns whether an idle worker should stay, and notes the answer. */
  boolean standBy(WorkerState seat) {
    long rivals = rivalsOf(seat).count();
    List<WorkerState> others =
        workers.of(seat.role()).stream().filter(other -> other.standsBy && other != seat).toList();
    seat.standsBy =
        rivals > 0
            && others.size() < Math.max(MIN_STANDING_BY, rivals / ATTEMPTS_PER_STANDBY)
            && others.stream().noneMatch(other -> other.node().equals(seat.node()));
    return seat.standsBy;
  }

  private Stream<RunningAttempt> rivalsOf(WorkerState seat) {
    return tasks
        .attemptsIn(seat.role())
        .filter(attempt -> !attempt.isRaced && !attempt.seat.node().equals(seat.node()));
  }

  /** A reducer's wait for the maps is not its own slowness. */
  private long workedMillis(RunningAttempt attempt, long nowMillis) {
    return nowMillis
        - Math.max(attempt.startMillis, attempt.id.task().isMap() ? 0 : mapsDoneMillis);
  }

  private double patienceMillis(RunningAttempt attempt) {
    Pace pace = paceOf(attempt);
    double share =
        Math.max(1.0 / pace.attempts, (double) bytesOf(attempt) / Math.max(1, pace.bytes));
    return Math.max((double) MIN_MILLIS, SLOWDOWN * share * (double) pace.millis);
  }

  private long bytesOf(RunningAttempt attempt) {
    TaskId task = attempt.id.task();
    return task.isMap() ? state.splits().get(task.index()).length() : 0;
  }

  private Pace paceOf(RunningAttempt attempt) {
    return requireNonNull(paces.get(attempt.id.task().role()));
  }
}
