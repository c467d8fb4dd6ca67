package io.kubemapreduce.runtime.coordinator.state;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums over the chosen attempts, kept up to date so that asking costs nothing. */
public final class Totals {
  private final Map<Role, Sums> byRole = Map.of(Role.MAP, new Sums(), Role.REDUCE, new Sums());
  private final Map<Distance, Integer> locality = new EnumMap<>(Distance.class);
  private CounterValues counters = CounterValues.NONE;

  private static final class Sums {
    int done;
    int retried;
    long doneMillis;
  }

  /** Counts a result, in the place of the one that its task had before. */
  void choose(
      JournalEntry.AttemptSucceeded success, JournalEntry.@Nullable AttemptSucceeded earlier) {
    counters = countersWith(success.result(), earlier);
    if (earlier != null) {
      addLocality(earlier.result(), -1);
    }
    addLocality(success.result(), 1);
    addDone(success, 1);
  }

  /** Counts a task as unfinished again. Its counters stand until another result replaces them. */
  void reopen(JournalEntry.AttemptSucceeded success) {
    addDone(success, -1);
  }

  void retry(Role role) {
    of(role).retried++;
  }

  public int done(Role role) {
    return of(role).done;
  }

  public int retried(Role role) {
    return of(role).retried;
  }

  /** Returns how long a task has taken on average, or 0 before the first is done. */
  public long meanMillis(Role role) {
    return of(role).doneMillis / Math.max(1, of(role).done);
  }

  public LocalityCounts locality() {
    return new LocalityCounts(
        locality.getOrDefault(Distance.NODE, 0),
        locality.getOrDefault(Distance.ZONE, 0),
        locality.getOrDefault(Distance.CROSS_ZONE, 0));
  }

  public CounterValues counters() {
    return counters;
  }

  /**
   * Returns the counters with a result in the place of an earlier one, or throws {@link
   * FatalException} at a limit.
   */
  CounterValues countersWith(TaskResult result, JournalEntry.@Nullable AttemptSucceeded earlier) {
    return counters.replace(
        earlier == null ? CounterValues.NONE : earlier.result().counters(), result.counters());
  }

  private void addLocality(TaskResult result, int sign) {
    if (result.locality() != null) {
      locality.merge(result.locality(), sign, Integer::sum);
    }
  }

  private void addDone(JournalEntry.AttemptSucceeded success, int sign) {
    TaskId task = success.result().attempt().task();
    of(task.role()).done += sign;
    of(task.role()).doneMillis +=
        sign * (success.span().endMillis() - success.span().startMillis());
  }

  private Sums of(Role role) {
    return requireNonNull(byRole.get(role));
  }
}
