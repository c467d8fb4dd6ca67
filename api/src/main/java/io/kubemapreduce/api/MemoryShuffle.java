package io.kubemapreduce.api;

import static io.kubemapreduce.api.Encoding.decode;
import static io.kubemapreduce.api.Encoding.encode;

import io.kubemapreduce.api.MemoryInput.InputRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes a {@link JobDriver}'s records from the mappers to the reducer, by their encoded keys. */
final class MemoryShuffle {
  private record Value(int input, Text bytes) {}

  private record Group<K>(K firstKey, List<Value> values) {}

  private final NavigableMap<Text, List<Value>> valuesByKey = new TreeMap<>();
  private final List<String> inputs;
  private final boolean combines;

  MemoryShuffle(List<String> inputs, boolean combines) {
    this.inputs = inputs;
    this.combines = combines;
  }

  /** Maps one input. They must come in their order, which is then that of each key's values. */
  <K, V> void map(
      Pipeline<K, V> pipeline, int input, List<InputRecord> records, MemoryContext context)
      throws Exception {
    Branch<K, V> branch = pipeline.branchesOf(inputs).get(input);
    Emitter<K, V> out = (key, value) -> add(encode(pipeline.keyCodec(), key), value, branch, input);
    branch.mapper().setup(out);
    for (InputRecord record : records) {
      context.setInputFile(record.file());
      branch.mapper().map(record.key(), record.value(), out);
    }
    branch.mapper().cleanup(out);
    context.setInputFile(null);
  }

  <K, V> MemoryResult reduce(Pipeline<K, V> pipeline, String step) throws Exception {
    Map<Text, Group<K>> groups = new LinkedHashMap<>();
    valuesByKey.forEach(
        (bytes, values) -> {
          K key = decode(pipeline.keyCodec(), bytes);
          groups
              .computeIfAbsent(
                  groupOf(pipeline, key, bytes), first -> new Group<>(key, new ArrayList<>()))
              .values()
              .addAll(values);
        });
    List<Branch<K, V>> branches = pipeline.branchesOf(inputs);
    MemoryResult out = new MemoryResult(step, pipeline);
    Reducer<K, V> reducer = pipeline.reducer();
    reducer.setup(out);
    for (Group<K> group : groups.values()) {
      reducer.reduce(group.firstKey(), valuesOf(group, branches, pipeline.sides()), out);
    }
    reducer.cleanup(out);
    return out;
  }

  private <V> void add(Text key, V value, Branch<?, V> branch, int input) {
    List<Value> values = valuesByKey.computeIfAbsent(key, first -> new ArrayList<>());
    Codec<V> codec = branch.valueCodec();
    Combiner<V> combiner = branch.combiner();
    int last = values.size() - 1;
    if (combines && combiner != null && last >= 0 && values.get(last).input() == input) {
      V both = combiner.combine(decode(codec, values.get(last).bytes()), value);
      values.set(last, new Value(input, encode(codec, both)));
    } else {
      values.add(new Value(input, encode(codec, value)));
    }
  }

  // A stream, like the engine, refuses a second pass. For a join's values see Pipeline.sides.
  @SuppressWarnings({"StreamToIterable", "unchecked"})
  private static <K, V> Iterable<V> valuesOf(
      Group<K> group, List<Branch<K, V>> branches, int sides) {
    if (sides == 1) {
      return onSide(0, group, branches)::iterator;
    }
    return (Iterable<V>)
        IntStream.range(0, sides)
            .<Iterable<V>>mapToObj(side -> () -> onSide(side, group, branches).iterator())
            .toList();
  }

  private static <K, V> Stream<V> onSide(int side, Group<K> group, List<Branch<K, V>> branches) {
    return group.values().stream()
        .filter(value -> branches.get(value.input()).side() == side)
        .map(value -> decode(branches.get(value.input()).valueCodec(), value.bytes()));
  }

  private static <K> Text groupOf(Pipeline<K, ?> pipeline, K key, Text bytes) {
    if (pipeline.grouping().isEmpty() || !pipeline.hasReducer()) {
      return bytes;
    }
    ByteSink prefix = new ByteSink();
    pipeline.grouping().get().writePrefix(key, bytes.toByteArray(), 0, bytes.length(), prefix);
    return bytes.slice(0, prefix.length());
  }
}
