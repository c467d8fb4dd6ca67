package io.kubemapreduce.runtime.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.sort.RecordCursor;
import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.Tally;
import java.io.IOException;
import java.util.Arrays;

/** A partition's records as lines, counted by record and by key. */
final class ReduceLines implements LineSource {
  private final RecordCursor records;
  private final Counters counters;
  private final ByteSink lastKey = new ByteSink();
  private boolean isFirst = true;

  ReduceLines(RecordCursor records, Counters counters) {
    this.records = records;
    this.counters = counters;
  }

  @Override
  public boolean appendNext(ByteSink out) throws IOException {
    if (!records.next()) {
      return false;
    }
    int keyLength = LineCodec.decode(records, out);
    int keyStart = records.keyStart();
    if (isFirst
        || !Arrays.equals(
            lastKey.array(),
            0,
            lastKey.length(),
            records.bytes(),
            keyStart,
            keyStart + keyLength)) {
      isFirst = false;
      lastKey.clear();
      lastKey.write(records.bytes(), keyStart, keyLength);
      counters.add(Tally.REDUCE_INPUT_GROUPS, 1);
    }
    counters.add(Tally.REDUCE_INPUT_RECORDS, 1);
    return true;
  }
}
