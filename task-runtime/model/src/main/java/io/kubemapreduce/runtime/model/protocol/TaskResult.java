package io.kubemapreduce.runtime.model.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.counter.HeavyKeys;
import io.kubemapreduce.runtime.model.counter.PassTotals;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a finished attempt made.
 *
 * @param locality for a map, how far from its input it ran
 * @param inputDigest for a reducer, the sum of {@link MapOutput#digestTerm} over all that it read
 * @param outputDigest of what it gave to the shuffle
 * @param shuffleBytes the size of that
 * @param heavyKeys a reducer's keys with the most records
 * @param files the uploads that the commit completes if this attempt is kept
 * @param passes in a job with steps, what each of its passes came to
 * @param kept for a map of an incremental job
 */
public record TaskResult(
    AttemptId attempt,
    CounterValues counters,
    @Nullable Distance locality,
    long inputDigest,
    long outputDigest,
    long shuffleBytes,
    List<HeavyKeys.Key> heavyKeys,
    List<FinishedUpload> files,
    @Nullable List<PassTotals> passes,
    @Nullable KeptOutput kept) {
  public TaskResult {
    checkArgument(shuffleBytes >= 0, "bad shuffleBytes: %s", shuffleBytes);
  }

  /** Makes the result of a task whose output is not kept. */
  public TaskResult(
      AttemptId attempt,
      CounterValues counters,
      @Nullable Distance locality,
      long inputDigest,
      long outputDigest,
      long shuffleBytes,
      List<HeavyKeys.Key> heavyKeys,
      List<FinishedUpload> files,
      @Nullable List<PassTotals> passes) {
    this(
        attempt,
        counters,
        locality,
        inputDigest,
        outputDigest,
        shuffleBytes,
        heavyKeys,
        files,
        passes,
        null);
  }

  @JsonIgnore
  public boolean isReused() {
    return kept != null && kept.use() == KeptOutput.Use.REUSED;
  }

  public long count(EngineCounter counter) {
    return counters.get(counter);
  }

  public TaskResult withoutCounters() {
    return new TaskResult(
        attempt,
        CounterValues.NONE,
        locality,
        inputDigest,
        outputDigest,
        shuffleBytes,
        heavyKeys,
        files,
        passes,
        kept);
  }
}
