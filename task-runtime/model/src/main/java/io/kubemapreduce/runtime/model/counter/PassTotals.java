package io.kubemapreduce.runtime.model.counter;

import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What one pass, or all of a step's maps or reduces, came to.
 *
 * @param bytesRead from input files
 * @param bytesPassed to a shuffle, or to later steps
 * @param bytesWritten to the output
 * @param millis without the wait for other tasks
 */
public record PassTotals(
    long recordsIn,
    long recordsOut,
    long bytesRead,
    long bytesPassed,
    long bytesWritten,
    long millis) {
  public static final PassTotals NONE = new PassTotals(0, 0, 0, 0, 0, 0);

  /** Takes an attempt's counters before a pass and after it. */
  public static PassTotals between(
      CounterValues before, CounterValues after, long bytesPassed, long millis) {
    ToLongFunction<EngineCounter> added = counter -> after.get(counter) - before.get(counter);
    return new PassTotals(
        Stream.of(EngineCounter.MAP_INPUT_RECORDS, EngineCounter.REDUCE_INPUT_RECORDS)
            .mapToLong(added)
            .sum(),
        Stream.of(
                EngineCounter.MAP_OUTPUT_RECORDS,
                EngineCounter.REDUCE_OUTPUT_RECORDS,
                EngineCounter.NAMED_OUTPUT_RECORDS)
            .mapToLong(added)
            .sum(),
        added.applyAsLong(EngineCounter.BYTES_READ),
        bytesPassed,
        added.applyAsLong(EngineCounter.BYTES_WRITTEN),
        millis);
  }

  /** Adds others or, with a sign of -1, takes them away. */
  public PassTotals plus(PassTotals other, int sign) {
    return new PassTotals(
        recordsIn + sign * other.recordsIn,
        recordsOut + sign * other.recordsOut,
        bytesRead + sign * other.bytesRead,
        bytesPassed + sign * other.bytesPassed,
        bytesWritten + sign * other.bytesWritten,
        millis + sign * other.millis);
  }
}
