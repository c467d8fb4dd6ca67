package io.kubemapreduce.runtime.coordinator.core;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.sync.Role;
import io.kubemapreduce.runtime.task.TaskId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Races stragglers. Once a phase has no task left to hand out, a few idle workers stand by, each on
 * a node of its own. An attempt that takes several times what its size suggests gets one rival.
 */
final class Backups {
  private static final double SLOWDOWN = 2.5;

  /** Below this, a difference says more about a cold JVM than about the machine. */
  private static final long MIN_MILLIS = 3_000;

  /** With two nodes among them, one is always apart from the straggler. */
  private static final int MIN_STANDING_BY = 2;

  private static final int ATTEMPTS_PER_STANDBY = 10;

  private final Ledger ledger;
  private final Tasks tasks;
  private final Fleet fleet;
  private final Map<Role, Pace> paces = Map.of(Role.MAP, new Pace(), Role.REDUCE, new Pace());
  private long mapsDoneMillis;

  /** Sums over the attempts that have succeeded. */
  private static final class Pace {
    int attempts;
    long millis;
    long bytes;
  }

  Backups(Ledger ledger, Tasks tasks, Fleet fleet) {
    this.ledger = ledger;
    this.tasks = tasks;
    this.fleet = fleet;
  }

  void noteSuccess(Attempt attempt, long nowMillis) {
    Pace pace = paceOf(attempt);
    pace.attempts++;
    pace.millis += workedMillis(attempt, nowMillis);
    pace.bytes += bytesOf(attempt);
    if (attempt.id.task().isMap()) {
      mapsDoneMillis = nowMillis;
    }
  }

  /** Returns the attempt that an idle worker should race, if there is one. */
  Optional<Attempt> stragglerFor(Seat seat, long nowMillis) {
    return rivalsOf(seat)
        .filter(
            attempt ->
                !attempt.needsMaps
                    && paceOf(attempt).attempts > 0
                    && workedMillis(attempt, nowMillis) > patienceMillis(attempt))
        .min(Comparator.comparingLong(attempt -> attempt.startMillis));
  }

  /** Returns whether an idle worker should stay, and notes the answer. */
  boolean standBy(Seat seat) {
    long rivals = rivalsOf(seat).count();
    List<Seat> others =
        fleet.of(seat.role()).stream().filter(other -> other.standsBy && other != seat).toList();
    seat.standsBy =
        rivals > 0
            && others.size() < Math.max(MIN_STANDING_BY, rivals / ATTEMPTS_PER_STANDBY)
            && others.stream().noneMatch(other -> other.node().equals(seat.node()));
    return seat.standsBy;
  }

  private Stream<Attempt> rivalsOf(Seat seat) {
    return tasks
        .attemptsIn(seat.role())
        .filter(attempt -> !attempt.isRaced && !attempt.seat.node().equals(seat.node()));
  }

  /** A reducer's wait for the maps is not its own slowness. */
  private long workedMillis(Attempt attempt, long nowMillis) {
    return nowMillis
        - Math.max(attempt.startMillis, attempt.id.task().isMap() ? 0 : mapsDoneMillis);
  }

  private double patienceMillis(Attempt attempt) {
    Pace pace = paceOf(attempt);
    double share =
        Math.max(1.0 / pace.attempts, (double) bytesOf(attempt) / Math.max(1, pace.bytes));
    return Math.max((double) MIN_MILLIS, SLOWDOWN * share * (double) pace.millis);
  }

  private long bytesOf(Attempt attempt) {
    TaskId task = attempt.id.task();
    return task.isMap() ? ledger.splits().get(task.index()).length() : 0;
  }

  private Pace paceOf(Attempt attempt) {
    return requireNonNull(paces.get(attempt.id.task().role()));
  }
}
