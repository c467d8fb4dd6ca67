package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Function;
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
  private @Nullable Grouping<K, ?> grouping;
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

  /**
   * Sets a combiner that works on a type of its own, such as a sum with a count for a mean. Every
   * value becomes such an accumulator as it is emitted, so that is what the reducer gets.
   */
  public <A> Pipeline<K, A> combine(Codec<A> codec, Function<V, A> start, Combiner<A> combiner) {
    if (reducer != null || this.combiner != null) {
      throw new IllegalStateException(
          "a combiner with a type of its own must be the only one, and come before reduce");
    }
    Pipeline<K, A> accumulating =
        new Pipeline<>(input, keyCodec, codec, new AccumulatingMapper<>(mapper(), start));
    accumulating.partitioner = partitioner;
    accumulating.grouping = grouping;
    return accumulating.combine(combiner);
  }

  /**
   * Makes a secondary sort. Keys are partitioned and grouped by their leading part, and ordered by
   * all of it. The reducer is called once for each group, with its first key.
   *
   * @param codec the one that the key's codec uses for that part
   */
  public <G> Pipeline<K, V> groupBy(Codec<G> codec, Function<K, G> leadingPart) {
    grouping = new Grouping<>(requireNonNull(codec), requireNonNull(leadingPart));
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

  public Optional<Grouping<K, ?>> grouping() {
    return Optional.ofNullable(grouping);
  }

  /** Whether a reducer was set. */
  public boolean hasReducer() {
    return reducer != null;
  }

  /** Returns the reducer that was set, or one that writes each value with its key. */
  public Reducer<K, V> reducer() {
    return reducer != null
        ? reducer
        : (key, values, out) -> values.forEach(value -> out.write(key, value));
  }
}
