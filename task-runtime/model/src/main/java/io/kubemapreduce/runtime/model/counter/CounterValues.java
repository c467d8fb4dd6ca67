package io.kubemapreduce.runtime.model.counter;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import io.kubemapreduce.api.CounterNames;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What a task, or several together, have counted.
 *
 * @param user the program's own counters, by group and then by name
 */
public record CounterValues(Map<EngineCounter, Long> engine, Map<String, Map<String, Long>> user) {
  public static final CounterValues NONE = new CounterValues(Map.of(), Map.of());

  /** Counters go into the job's status, which must stay small. */
  public static final int MAX_USER_COUNTERS = 120;

  public long get(EngineCounter counter) {
    return engine.getOrDefault(counter, 0L);
  }

  /**
   * Returns these sums with one task's values in the place of another's, or throws {@link
   * FatalException} at a limit.
   */
  public CounterValues replace(CounterValues earlier, CounterValues later) {
    Map<EngineCounter, Long> engineSums = new EnumMap<>(EngineCounter.class);
    engineSums.putAll(engine);
    replace(engineSums, earlier.engine, later.engine, EngineCounter::name);

    Map<String, Map<String, Long>> userSums = new TreeMap<>(user);
    for (String group : Sets.union(earlier.user.keySet(), later.user.keySet())) {
      Map<String, Long> sums = new TreeMap<>(user.getOrDefault(group, Map.of()));
      replace(
          sums,
          earlier.user.getOrDefault(group, Map.of()),
          later.user.getOrDefault(group, Map.of()),
          name -> group + "." + name);
      userSums.put(group, sums);
      if (userSums.values().stream().mapToInt(Map::size).sum() > MAX_USER_COUNTERS) {
        Set<String> added =
            Sets.difference(sums.keySet(), user.getOrDefault(group, Map.of()).keySet());
        throw tooMany(group + "." + Iterables.getLast(added));
      }
    }
    return new CounterValues(engineSums, userSums);
  }

  public CounterValues withoutEngine() {
    return new CounterValues(Map.of(), user);
  }

  /** Leaves out those that count a run's effort. */
  public CounterValues ofData() {
    return new CounterValues(Maps.filterKeys(engine, EngineCounter::isOfData), user);
  }

  /** Returns the values by the names that a status shows. */
  public Map<String, Long> display() {
    Map<String, Long> byKey = new TreeMap<>();
    engine.forEach((counter, value) -> byKey.put(counter.name(), value));
    user.forEach(
        (group, values) ->
            values.forEach((name, value) -> byKey.put(CounterNames.key(group, name), value)));
    return CounterNames.display(byKey);
  }

  public static FatalException tooMany(String counter) {
    return new FatalException(
        "A job may have %d counters of its own, and %s is one more."
            .formatted(MAX_USER_COUNTERS, counter));
  }

  /** Returns a counter's new sum, or throws {@link FatalException} if that overflows. */
  public static long add(String counter, long sum, long amount) {
    if (LongMath.saturatedAdd(sum, amount) != sum + amount) {
      throw new FatalException("The counter " + counter + " does not fit in 64 bits.");
    }
    return sum + amount;
  }

  private static <K> void replace(
      Map<K, Long> sums, Map<K, Long> earlier, Map<K, Long> later, Function<K, String> nameOf) {
    earlier.forEach((key, value) -> sums.merge(key, -value, Long::sum));
    later.forEach(
        (key, value) -> sums.put(key, add(nameOf.apply(key), sums.getOrDefault(key, 0L), value)));
  }
}
