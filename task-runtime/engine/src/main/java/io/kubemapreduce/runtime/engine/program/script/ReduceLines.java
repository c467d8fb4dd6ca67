package io.kubemapreduce.runtime.engine.program.script;

import com.google.common.hash.Hashing;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A partition's records as lines, counted by record and by key. */
final class ReduceLines implements LineSource {
  /** Of a longer key only this much is kept, and a hash of all of it. */
  private static final int KEPT_KEY_BYTES = 64 << 10;

  /** So few keys can all be named in a message. */
  private static final int FIRST_KEYS = 8;

  private final RecordCursor records;
  private final LineCodec codec;
  private final Counters counters;
  private final ByteSink lastKey = new ByteSink();
  private final List<String> firstKeys = new ArrayList<>();
  private long keys;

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

  /** Returns how many keys have begun. */
  long keys() {
    return keys;
  }

  /** Quotes the key of the last line. */
  String key() {
    return Quotes.of(lastKey.array(), 0, lastKey.length());
  }

  /** Quotes the first few keys. */
  List<String> firstKeys() {
    return List.copyOf(firstKeys);
  }

  private void count(byte[] key, int start, int length) {
    if (keys == 0
        || !Arrays.equals(lastKey.array(), 0, lastKey.length(), key, start, start + length)) {
      counters.endGroup(lastKey);
      lastKey.clear();
      lastKey.write(key, start, length);
      if (++keys <= FIRST_KEYS) {
        firstKeys.add(key());
      }
    }
    counters.addReduceRecord();
  }
}
