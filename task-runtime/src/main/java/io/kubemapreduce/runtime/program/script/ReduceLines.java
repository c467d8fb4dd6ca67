package io.kubemapreduce.runtime.program.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.sort.RecordCursor;
import io.kubemapreduce.runtime.task.Counters;
import java.io.IOException;
import java.util.Arrays;

/** A partition's records as lines, counted by record and by key. */
final class ReduceLines implements LineSource {
  private final RecordCursor records;
  private final LineCodec codec;
  private final Counters counters;
  private final ByteSink lastKey = new ByteSink();

  ReduceLines(RecordCursor records, LineCodec codec, Counters counters) {
    this.codec = codec;
    this.records = records;
    this.counters = counters;
  }

  @Override
  public boolean appendNext(ByteSink out) throws IOException {
    if (!records.next()) {
      endGroup();
      return false;
    }
    int keyStart = out.length();
    int keyLength = codec.decode(records.bytes(), records.keyStart(), records.keyLength(), out);
    if (!Arrays.equals(
        lastKey.array(), 0, lastKey.length(), out.array(), keyStart, keyStart + keyLength)) {
      endGroup();
      lastKey.clear();
      lastKey.write(out.array(), keyStart, keyLength);
    }
    counters.addReduceRecord();
    return true;
  }

  private void endGroup() {
    counters.endGroup(() -> new String(lastKey.array(), 0, lastKey.length(), UTF_8));
  }
}
