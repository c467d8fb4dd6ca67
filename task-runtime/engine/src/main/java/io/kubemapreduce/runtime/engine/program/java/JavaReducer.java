package io.kubemapreduce.runtime.engine.program.java;

import com.google.common.base.Ascii;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.Reducer;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.output.PartFile;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Groups sorted records by key, and runs a pipeline's reducer on each group. */
final class JavaReducer<K, V> {
  private static final int MAX_QUOTED_KEY_LENGTH = 100;
  private static final int DECODED_KEY_BYTES = 1024;

  private final Pipeline<K, V> pipeline;
  private final RecordCursor records;
  private final Counters counters;
  private final UserCode code;
  private final ByteSource source = new ByteSource();
  private final ByteSink groupKey = new ByteSink();
  private final KeyGrouper grouper;
  private final boolean groupsByPrefix;
  private boolean hasRecord;
  private boolean isInGroup;

  private @Nullable Values values;

  JavaReducer(Pipeline<K, V> pipeline, RecordCursor records, Counters counters, UserCode code) {
    this.pipeline = pipeline;
    this.records = records;
    this.counters = counters;
    this.code = code;
    // With no reducer, each record is written with its own key.
    groupsByPrefix = pipeline.grouping().isPresent() && pipeline.hasReducer();
    grouper = groupsByPrefix ? new JavaKeys<>(pipeline) : KeyGrouper.WHOLE_KEY;
    code.describePlaceWith(() -> Optional.ofNullable(values).map(Values::describe));
  }

  void reduceInto(PartFile output) throws Exception {
    if (!pipeline.hasReducer()
        && output.isText()
        && pipeline.keyCodec().equals(Codecs.TEXT)
        && pipeline.valueCodec().equals(Codecs.NOTHING)) {
      copyKeys(output);
      return;
    }
    Reducer<K, V> reducer = pipeline.reducer();
    Output out = new JavaOutput(() -> output, code);
    reducer.setup(out);
    advance();
    while (hasRecord) {
      groupKey.clear();
      groupKey.write(
          records.bytes(),
          records.keyStart(),
          grouper.groupLength(records.bytes(), records.keyStart(), records.keyLength()));
      isInGroup = true;

      K key =
          pipeline
              .keyCodec()
              .readLast(source.reset(records.bytes(), records.keyStart(), records.keyLength()));
      values = new Values(key);
      reducer.reduce(key, values, out);
      values = null;
      while (isInGroup) {
        advance();
      }
      counters.endGroup(() -> startOf(key));
    }
    reducer.cleanup(out);
  }

  /** Text with no value is stored just as it is written, so it need not be decoded. */
  private void copyKeys(PartFile output) {
    try {
      for (advance(); hasRecord; counters.endGroup(groupKey)) {
        groupKey.clear();
        groupKey.write(records.bytes(), records.keyStart(), records.keyLength());

        do {
          output.writeLine(records.bytes(), records.keyStart(), records.keyLength());
          advance();
        } while (isInGroup);
      }
    } catch (IOException e) {
      throw code.escape(e);
    }
  }

  /**
   * Counts the record that it leaves, which also shows that a reducer is alive inside one huge key.
   */
  private void advance() {
    if (hasRecord) {
      counters.addReduceRecord();
    }
    try {
      hasRecord = records.next();
    } catch (IOException e) {
      throw code.escape(e);
    }
    isInGroup =
        hasRecord
            && (groupsByPrefix
                ? records.keyStartsWith(groupKey.array(), groupKey.length())
                : records.hasKey(groupKey.array(), 0, groupKey.length()));
  }

  /** Returns more of a key than any message quotes, without decoding all of a large text. */
  private static String startOf(Object key) {
    return String.valueOf(
        key instanceof Text text ? text.slice(0, Math.min(text.length(), DECODED_KEY_BYTES)) : key);
  }

  /** The values of one key. Misuse throws, since it would otherwise give a wrong answer quietly. */
  private final class Values implements Iterable<V> {
    private final K key;
    private boolean isTaken;

    Values(K key) {
      this.key = key;
    }

    @Override
    public Iterator<V> iterator() {
      if (isTaken) {
        throw new IllegalStateException("a key's values can be iterated only once");
      }
      isTaken = true;
      return new Iterator<>() {
        @Override
        public boolean hasNext() {
          if (values != Values.this) {
            throw new IllegalStateException("a key's values are gone once reduce has returned");
          }
          return isInGroup;
        }

        @Override
        public V next() {
          if (!hasNext()) {
            throw new NoSuchElementException();
          }
          V value =
              pipeline
                  .valueCodec()
                  .readLast(
                      source.reset(records.bytes(), records.valueStart(), records.valueLength()));
          advance();
          return value;
        }
      };
    }

    String describe() {
      return "the key " + Ascii.truncate(startOf(key), MAX_QUOTED_KEY_LENGTH, "...");
    }
  }
}
