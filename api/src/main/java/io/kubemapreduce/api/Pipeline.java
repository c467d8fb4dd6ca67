package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The stages of a job, begun by {@link Input#map}. With no reducer, the sorted keys and values are
 * the output. With {@code reduce.partitions: 0} only the mapper runs.
 *
 * @param <K> the keys that the mapper emits
 * @param <V> the values that the mapper emits
 */
public final class Pipeline<K, V> {
  private final Input<?, ?> input;
  private final Codec<K> keyCodec;
  private final Codec<V> valueCodec;
  private final Mapper<?, ?, K, V> mapper;
  private @Nullable Combiner<V> combiner;
  private @Nullable Partitioner<K> partitioner;
  private @Nullable Reducer<K, V> reducer;

  Pipeline(Input<?, ?> input, Codec<K> keyCodec, Codec<V> valueCodec, Mapper<?, ?, K, V> mapper) {
    this.input = input;
    this.keyCodec = requireNonNull(keyCodec);
    this.valueCodec = requireNonNull(valueCodec);
    this.mapper = requireNonNull(mapper);
  }

  /** Sets the combiner. */
  public Pipeline<K, V> combine(Combiner<V> combiner) {
    this.combiner = requireNonNull(combiner);
    return this;
  }

  /** Sets the partitioner. The default hashes the key's bytes, for text just as Hadoop does. */
  public Pipeline<K, V> partition(Partitioner<K> partitioner) {
    this.partitioner = requireNonNull(partitioner);
    return this;
  }

  /** Sets the reducer. */
  public Pipeline<K, V> reduce(Reducer<K, V> reducer) {
    this.reducer = requireNonNull(reducer);
    return this;
  }

  public Input<?, ?> input() {
    return input;
  }

  public Codec<K> keyCodec() {
    return keyCodec;
  }

  public Codec<V> valueCodec() {
    return valueCodec;
  }

  /** Returns the mapper, which takes the records that {@link #input()} describes and no others. */
  @SuppressWarnings("unchecked") // Input.map tied the mapper's types to the input's.
  public Mapper<Object, Object, K, V> mapper() {
    return (Mapper<Object, Object, K, V>) mapper;
  }

  public Optional<Combiner<V>> combiner() {
    return Optional.ofNullable(combiner);
  }

  public Optional<Partitioner<K>> partitioner() {
    return Optional.ofNullable(partitioner);
  }

  /** Returns the reducer that was set, or one that writes each value with its key. */
  public Reducer<K, V> reducer() {
    return reducer != null
        ? reducer
        : (key, values, out) -> values.forEach(value -> out.write(key, value));
  }
}
