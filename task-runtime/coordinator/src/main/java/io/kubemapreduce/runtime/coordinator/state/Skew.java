package io.kubemapreduce.runtime.coordinator.state;

import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Tells a job's owner of a partition that is far larger than the others. */
public final class Skew {
  private static final int RATIO = 4;

  /** A smaller partition holds nobody up. */
  private static final long MIN_RECORDS = 10_000;

  private Skew() {}

  /** Takes the result of every reducer. */
  public static Optional<String> among(List<TaskResult> reduces) {
    if (reduces.size() < 2) {
      return Optional.empty();
    }
    TaskResult largest = Collections.max(reduces, Comparator.comparingLong(Skew::recordsOf));
    long records = recordsOf(largest);
    long meanOfOthers =
        (reduces.stream().mapToLong(Skew::recordsOf).sum() - records) / (reduces.size() - 1);
    if (records < MIN_RECORDS || records < RATIO * meanOfOthers) {
      return Optional.empty();
    }
    String keys =
        largest.heavyKeys().stream()
            .map(key -> "\"" + key.text() + "\" (" + key.records() + ")")
            .collect(Collectors.joining(", "));
    return Optional.of(
        "Partition %d is skewed: it has %d records, and the others %d on average. Its heaviest keys are %s. A combiner or a longer key would spread the work."
            .formatted(largest.attempt().task().index(), records, meanOfOthers, keys));
  }

  private static long recordsOf(TaskResult reduce) {
    return reduce.count(EngineCounter.REDUCE_INPUT_RECORDS);
  }
}
