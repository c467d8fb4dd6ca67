package io.kubemapreduce.runtime.coordinator.state;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.CounterNames;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums over the chosen attempts, kept up to date so that asking costs nothing. */
public final class Totals {
  private final Map<Role, Sums> byRole = Map.of(Role.MAP, new Sums(), Role.REDUCE, new Sums());
  private final Map<Distance, Integer> locality = new EnumMap<>(Distance.class);
  private final Map<String, Long> counters = new TreeMap<>();
  private final Map<String, Long> shuffleBytesByNode = new TreeMap<>();

  private static final class Sums {
    int done;
    int retried;
    long doneMillis;
  }

  /** Counts a result, in the place of the one that its task had before. */
  void choose(
      JournalEntry.AttemptSucceeded success, JournalEntry.@Nullable AttemptSucceeded earlier) {
    if (earlier != null) {
      addResult(earlier.result(), -1);
    }
    addResult(success.result(), 1);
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

  Map<String, Long> counters() {
    return CounterNames.display(counters);
  }

  /** Returns a user's counter that would take the job past its limit if this result were chosen. */
  Optional<String> counterPastLimit(TaskResult result) {
    if (counters.keySet().containsAll(result.counters().keySet())) {
      return Optional.empty();
    }
    return Stream.concat(counters.keySet().stream(), result.counters().keySet().stream())
        .filter(Counters::isUsers)
        .distinct()
        .skip(Counters.MAX_USER_COUNTERS)
        .findFirst();
  }

  /** Returns a counter whose sum would overflow if this result took the place of an earlier one. */
  Optional<String> counterPastRange(
      TaskResult result, JournalEntry.@Nullable AttemptSucceeded earlier) {
    Map<String, Long> replaced = earlier == null ? Map.of() : earlier.result().counters();
    for (Map.Entry<String, Long> counter : result.counters().entrySet()) {
      String key = counter.getKey();
      long others = counters.getOrDefault(key, 0L) - replaced.getOrDefault(key, 0L);
      if (Counters.overflows(others, counter.getValue())) {
        return Optional.of(key);
      }
    }
    return Optional.empty();
  }

  /** Returns the nodes that have held map output, with how much of it is still of use. */
  public Map<String, Long> shuffleBytesByNode() {
    return shuffleBytesByNode;
  }

  private void addResult(TaskResult result, int sign) {
    result.counters().forEach((name, value) -> counters.merge(name, sign * value, Long::sum));
    if (result.locality() != null) {
      locality.merge(result.locality(), sign, Integer::sum);
    }
  }

  private void addDone(JournalEntry.AttemptSucceeded success, int sign) {
    TaskId task = success.result().attempt().task();
    of(task.role()).done += sign;
    of(task.role()).doneMillis +=
        sign * (success.span().endMillis() - success.span().startMillis());
    if (task.isMap()) {
      // One is added for each map, so that a node with only empty outputs still has an entry.
      shuffleBytesByNode.merge(
          success.span().node(),
          sign * (success.result().shuffleBytes() + 1),
          (sum, change) -> sum + change == 0 ? null : sum + change);
    }
  }

  private Sums of(Role role) {
    return requireNonNull(byRole.get(role));
  }
}
