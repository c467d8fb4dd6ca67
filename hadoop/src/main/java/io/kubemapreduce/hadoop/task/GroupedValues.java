package io.kubemapreduce.hadoop.task;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.NoSuchElementException;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.jspecify.annotations.Nullable;

/**
 * Sorted records as the new API groups them: each key is compared with the one before, and both
 * objects are filled again for each value.
 */
final class GroupedValues implements ReduceContext.ValueIterator<Object> {
  private static final long NOWHERE = -1;

  private final ObjectCursor records;
  private final ValueLog log;
  private final Counters counters;
  private final EngineCounter valueCounter;
  private @Nullable Object key;
  private @Nullable Object value;

  /** The cursor is one record ahead of the objects. */
  private boolean hasRecord;

  private boolean isRecordInGroup;

  /** Whether the objects hold a group's first record, which {@link #next} has yet to give. */
  private boolean isFirstDue;

  private long markOffset = NOWHERE;

  /** Where the log has the value that was given last. */
  private long valueOffset = NOWHERE;

  GroupedValues(ObjectCursor records, ValueLog log, Counters counters, EngineCounter valueCounter) {
    this.records = records;
    this.log = log;
    this.counters = counters;
    this.valueCounter = valueCounter;
    hasRecord = records.next();
  }

  @Nullable Object key() {
    return key;
  }

  @Nullable Object value() {
    return value;
  }

  /**
   * Moves past what is left of the group, to the first record of the next. Returns false at the
   * end.
   */
  boolean nextKey() throws IOException {
    while (isRecordInGroup) {
      nextRecord();
    }
    return hasRecord && nextRecord();
  }

  /** Moves to the next record of any group. Returns false at the end. */
  boolean nextRecord() throws IOException {
    if (!hasRecord) {
      key = null;
      value = null;
      return false;
    }
    isFirstDue = !isRecordInGroup;
    key = records.key(key);
    value = records.value(value);
    valueOffset = NOWHERE;
    if (markOffset != NOWHERE) {
      logValue();
    }
    records.keepKey(isRecordInGroup);
    hasRecord = records.next();
    isRecordInGroup = hasRecord && records.isInGroupOfKeptKey();
    counters.add(valueCounter, 1);
    return true;
  }

  @Override
  public boolean hasNext() {
    return isFirstDue || isRecordInGroup || log.hasNext();
  }

  @Override
  public Object next() {
    try {
      if (log.hasNext()) {
        valueOffset = log.position();
        value = log.next(value);
      } else if (isFirstDue) {
        isFirstDue = false;
      } else if (isRecordInGroup) {
        nextRecord();
      } else {
        throw new NoSuchElementException("the key has no more values");
      }
      return requireNonNull(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Marks the value that was given last, or the group's first. */
  @Override
  public void mark() throws IOException {
    if (!log.hasNext()) {
      log.clear();
      logValue();
    }
    markOffset = valueOffset;
  }

  @Override
  public void reset() throws IOException {
    if (markOffset == NOWHERE) {
      throw new IOException("reset was called on a key's values without a mark");
    }
    log.seek(markOffset);
    valueOffset = markOffset;
  }

  @Override
  public void clearMark() {
    markOffset = NOWHERE;
  }

  /** Hadoop's reducer calls this after each key. */
  @Override
  public void resetBackupStore() throws IOException {
    clearMark();
    log.clear();
  }

  private void logValue() throws IOException {
    valueOffset = log.position();
    log.append(requireNonNull(value));
  }
}
