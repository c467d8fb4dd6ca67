package io.kubemapreduce.hadoop.task;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sorted records as the old API groups them: a group keeps its first key, and each later key is
 * compared with that.
 */
@SuppressWarnings("unchecked") // A job's types are known only from its settings.
final class KeyGroups implements Iterator<Object> {
  private final RawRecords records;
  private final RawComparator<Object> grouping;
  private final Counters counters;
  private final EngineCounter valueCounter;
  private final Deserializer<Object> keys;
  private final Deserializer<Object> values;
  private @Nullable Object key;
  private @Nullable Object nextKey;
  private @Nullable Object value;
  private boolean hasRecord;
  private boolean isInGroup;

  KeyGroups(
      RawRecords records, RawComparator<?> grouping, HadoopTask task, EngineCounter valueCounter)
      throws IOException {
    this.records = records;
    this.grouping = (RawComparator<Object>) grouping;
    counters = task.counters;
    this.valueCounter = valueCounter;
    SerializationFactory serializations = new SerializationFactory(task.settings);
    keys = serializations.getDeserializer((Class<Object>) task.settings.getMapOutputKeyClass());
    values = serializations.getDeserializer((Class<Object>) task.settings.getMapOutputValueClass());
    keys.open(records.getKey());
    values.open(records.getValue());
    advance();
  }

  /** Moves past what is left of the group. Returns false at the end. */
  boolean nextKey() throws IOException {
    while (isInGroup) {
      advance();
    }
    Object spare = key;
    key = nextKey;
    nextKey = spare;
    isInGroup = hasRecord;
    return hasRecord;
  }

  Object key() {
    return requireNonNull(key);
  }

  @Override
  public boolean hasNext() {
    return isInGroup;
  }

  @Override
  public Object next() {
    if (!isInGroup) {
      throw new NoSuchElementException();
    }
    try {
      Object read = values.deserialize(value);
      value = read;
      counters.add(valueCounter, 1);
      advance();
      return read;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void advance() throws IOException {
    hasRecord = records.next();
    if (hasRecord) {
      nextKey = keys.deserialize(nextKey);
    }
    isInGroup = hasRecord && key != null && grouping.compare(key, nextKey) == 0;
  }
}
