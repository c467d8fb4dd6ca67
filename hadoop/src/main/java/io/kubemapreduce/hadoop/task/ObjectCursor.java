package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.program.java.UserCode;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import java.io.IOException;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** Moves over the engine's sorted records, and gives them as the job's objects. */
final class ObjectCursor {
  private final RecordCursor records;
  private final int partitionBytes;
  private final UserCode code;
  private final ObjectCodec keys;
  private final ObjectCodec values;
  private final ByteSink keptKey = new ByteSink();
  private final ByteSink restoredKey = new ByteSink();
  private final RawComparator<?> grouping;
  private final boolean groupsByBytes;

  ObjectCursor(RecordCursor records, JobConf settings, RawComparator<?> grouping, UserCode code)
      throws IOException {
    this.records = records;
    this.grouping = grouping;
    this.code = code;
    partitionBytes = new RecordLayout(settings).partitionBytes;
    keys = ObjectCodec.ofKeys(settings);
    values = ObjectCodec.ofValues(settings);
    groupsByBytes = keys.form.isOrderOf(grouping);
  }

  boolean next() {
    try {
      return records.next();
    } catch (IOException e) {
      throw code.escape(e);
    }
  }

  Object key(@Nullable Object reused) throws IOException {
    return keys.read(records.bytes(), keyStart(), keyLength(), reused);
  }

  Object value(@Nullable Object reused) throws IOException {
    return values.read(records.bytes(), records.valueStart(), records.valueLength(), reused);
  }

  @SuppressWarnings("unchecked") // A job's types are known only from its settings.
  boolean areOneGroup(Object key, Object otherKey) {
    return ((RawComparator<Object>) grouping).compare(key, otherKey) == 0;
  }

  /** Remembers the key for {@link #isInGroupOfKeptKey}, given what that last said of it. */
  void keepKey(boolean isInGroup) throws IOException {
    if (!groupsByBytes) {
      keys.restore(records.bytes(), keyStart(), keyLength(), keptKey);
    } else if (!isInGroup) {
      keptKey.clear();
      keptKey.write(records.bytes(), records.keyStart(), records.keyLength());
    }
  }

  boolean isInGroupOfKeptKey() throws IOException {
    if (groupsByBytes) {
      return records.hasKey(keptKey.array(), 0, keptKey.length());
    }
    keys.restore(records.bytes(), keyStart(), keyLength(), restoredKey);
    return grouping.compare(
            keptKey.array(), 0, keptKey.length(), restoredKey.array(), 0, restoredKey.length())
        == 0;
  }

  private int keyStart() {
    return records.keyStart() + partitionBytes;
  }

  private int keyLength() {
    return records.keyLength() - partitionBytes;
  }
}
