package io.kubemapreduce.runtime.engine.program.java;

import com.google.common.base.Ascii;
import io.kubemapreduce.api.Branch;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Codec;
import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.PairCodecs;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.Reducer;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.output.PartFile;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Groups sorted records by key, and runs a pipeline's reducer on each group. */
final class JavaReducer<K, V> {
  private static final int MAX_QUOTED_KEY_LENGTH = 100;
  private static final int DECODED_KEY_BYTES = 1024;

  private final Pipeline<K, V> pipeline;
  private final List<Branch<K, V>> inputs;
  private final List<JoinSide<V>> sides;
  private final RecordCursor records;
  private final Counters counters;
  private final UserCode code;
  private final ByteSource source = new ByteSource();
  private final ByteSink groupKey = new ByteSink();
  private final KeyGrouper grouper;
  private final boolean groupsByPrefix;
  private boolean hasRecord;
  private boolean isInGroup;

  private @Nullable K current;
  private @Nullable Values values;

  /** Takes the branch of each of the step's inputs. */
  JavaReducer(
      Pipeline<K, V> pipeline,
      List<Branch<K, V>> inputs,
      RecordCursor records,
      SortSpace space,
      UserCode code) {
    this.pipeline = pipeline;
    this.inputs = inputs;
    List<Codec<V>> codecs = inputs.stream().map(Branch::valueCodec).toList();
    sides =
        Stream.generate(() -> new JoinSide<>(codecs, space, code))
            .limit(pipeline.sides() > 1 ? pipeline.sides() : 0)
            .toList();
    this.records = records;
    counters = space.counters();
    this.code = code;
    // With no reducer, each record is written with its own key.
    groupsByPrefix = pipeline.grouping().isPresent() && pipeline.hasReducer();
    grouper = groupsByPrefix ? new JavaKeys<>(pipeline) : KeyGrouper.WHOLE_KEY;
    code.describeKeyWith(
        () ->
            Optional.ofNullable(current)
                .map(
                    key ->
                        "the key " + Ascii.truncate(startOf(key), MAX_QUOTED_KEY_LENGTH, "...")));
  }

  void reduceInto(JavaResult result) throws Exception {
    pipeline.resultCodecs().ifPresent(codecs -> result.useCodecs(codecs, /* isAlsoText= */ false));
    if (!pipeline.hasReducer()) {
      result.useCodecs(
          new PairCodecs<>(pipeline.keyCodec(), inputs.get(0).valueCodec()),
          /* isAlsoText= */ true);
      if (result.onlyTextFile().isPresent()
          && pipeline.keyCodec().equals(Codecs.TEXT)
          && inputs.stream().allMatch(input -> input.valueCodec().equals(Codecs.NOTHING))) {
        copyKeys(result.onlyTextFile().get());
        return;
      }
    }
    Reducer<K, V> reducer = pipeline.reducer();
    Output out = new JavaOutput(result, code);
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
      current = key;
      if (sides.isEmpty()) {
        values = new Values();
        reducer.reduce(key, values, out);
        values = null;
      } else {
        join(key, reducer, out);
      }
      current = null;
      while (isInGroup) {
        advance();
      }
      counters.endGroup(() -> startOf(key));
    }
    reducer.cleanup(out);
  }

  @SuppressWarnings("unchecked") // The values of a join are its sides.
  private void join(K key, Reducer<K, V> reducer, Output out) throws Exception {
    for (; isInGroup; advance()) {
      sides.get(inputs.get(records.input()).side()).add(records);
    }
    List<Object> groups = new ArrayList<>(sides.size());
    for (JoinSide<V> side : sides) {
      groups.add(side.values());
    }
    reducer.reduce(key, (Iterable<V>) groups, out);
    for (JoinSide<V> side : sides) {
      side.clear();
    }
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
    private boolean isTaken;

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
              inputs
                  .get(records.input())
                  .valueCodec()
                  .readLast(
                      source.reset(records.bytes(), records.valueStart(), records.valueLength()));
          advance();
          return value;
        }
      };
    }
  }
}
