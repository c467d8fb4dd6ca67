package io.kubemapreduce.api;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Sorts and groups a {@link JobDriver}'s map output by its encoded keys. */
final class MemoryShuffle {
  private final NavigableMap<Text, List<Text>> valuesByKey = new TreeMap<>();

  <K, V> Emitter<K, V> emitter(Pipeline<K, V> pipeline, boolean combines) {
    Codec<V> codec = pipeline.branches().get(0).valueCodec();
    Optional<Combiner<V>> combiner =
        Optional.ofNullable(pipeline.branches().get(0).combiner()).filter(any -> combines);
    return (key, value) -> {
      List<Text> values =
          valuesByKey.computeIfAbsent(encode(pipeline.keyCodec(), key), first -> new ArrayList<>());
      boolean folds = combiner.isPresent() && !values.isEmpty();
      values.add(
          encode(
              codec,
              folds ? combiner.get().combine(decode(codec, values.remove(0)), value) : value));
    };
  }

  @SuppressWarnings("StreamToIterable") // A stream, like the engine, refuses a second pass.
  <K, V> void reduce(Pipeline<K, V> pipeline, Output out) throws Exception {
    Map<Text, Group<K, V>> groups = new LinkedHashMap<>();
    valuesByKey.forEach(
        (bytes, values) -> {
          K key = decode(pipeline.keyCodec(), bytes);
          Group<K, V> group =
              groups.computeIfAbsent(
                  groupOf(pipeline, key, bytes), first -> new Group<>(key, new ArrayList<>()));
          values.forEach(
              value -> group.values().add(decode(pipeline.branches().get(0).valueCodec(), value)));
        });
    Reducer<K, V> reducer = pipeline.reducer();
    reducer.setup(out);
    for (Group<K, V> group : groups.values()) {
      reducer.reduce(group.firstKey(), group.values().stream()::iterator, out);
    }
    reducer.cleanup(out);
  }

  private record Group<K, V>(K firstKey, List<V> values) {}

  private static <K> Text groupOf(Pipeline<K, ?> pipeline, K key, Text bytes) {
    if (pipeline.grouping().isEmpty() || !pipeline.hasReducer()) {
      return bytes;
    }
    ByteSink prefix = new ByteSink();
    pipeline.grouping().get().writePrefix(key, bytes.toByteArray(), 0, bytes.length(), prefix);
    return bytes.slice(0, prefix.length());
  }

  private static <T> Text encode(Codec<T> codec, T value) {
    ByteSink bytes = new ByteSink();
    codec.writeLast(value, bytes);
    return Text.copyOf(bytes.array(), 0, bytes.length());
  }

  private static <T> T decode(Codec<T> codec, Text bytes) {
    return codec.readLast(new ByteSource().reset(bytes.toByteArray(), 0, bytes.length()));
  }
}
