package io.kubemapreduce.runtime.engine.program.script;

import com.google.common.hash.Hashing;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import java.io.IOException;
import java.util.Arrays;

/** A partition's records as lines, counted by record and by key. */
final class ReduceLines implements LineSource {
  /** Of a longer key only this much is kept, and a hash of all of it. */
  private static final int KEPT_KEY_BYTES = 64 << 10;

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
      counters.endGroup(lastKey);
      return false;
    }
    int keyStart = out.length();
    int keyLength = codec.decode(records.bytes(), records.keyStart(), records.keyLength(), out);
    if (keyLength <= KEPT_KEY_BYTES) {
      count(out.array(), keyStart, keyLength);
    } else {
      ByteSink shortened = new ByteSink();
      shortened.write(out.array(), keyStart, KEPT_KEY_BYTES);
      shortened.write(Hashing.murmur3_128().hashBytes(out.array(), keyStart, keyLength).asBytes());
      count(shortened.array(), 0, shortened.length());
    }
    return true;
  }

  private void count(byte[] key, int start, int length) {
    if (!Arrays.equals(lastKey.array(), 0, lastKey.length(), key, start, start + length)) {
      counters.endGroup(lastKey);
      lastKey.clear();
      lastKey.write(key, start, length);
    }
    counters.addReduceRecord();
  }
}
