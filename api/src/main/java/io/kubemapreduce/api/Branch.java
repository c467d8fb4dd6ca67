package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One input's way into a {@link Pipeline}'s shuffle. A job has no need of this.
 *
 * @param mapper takes the records that the input describes, and no others
 * @param isUnchanged whether the mapper emits just what it gets, with the input's own codecs
 * @param side which of a join's sides the values are on, from 0
 */
public record Branch<K, V>(
    Input<?, ?> input,
    Codec<V> valueCodec,
    Mapper<Object, Object, K, V> mapper,
    boolean isUnchanged,
    @Nullable Combiner<V> combiner,
    int side) {
  static <I, R, K, V> Branch<K, V> of(
      Input<I, R> input, Codec<V> values, Mapper<I, R, K, V> mapper) {
    return new Branch<>(
        input, requireNonNull(values), untyped(requireNonNull(mapper)), false, null, 0);
  }

  static <K, V> Branch<K, V> unchanged(StepInput<K, V> input) {
    Mapper<K, V, K, V> identity = (key, value, out) -> out.emit(key, value);
    return new Branch<>(input, input.codecs().values(), untyped(identity), true, null, 0);
  }

  Branch<K, V> combining(Combiner<V> other) {
    return new Branch<>(input, valueCodec, mapper, isUnchanged, other, side);
  }

  <A> Branch<K, A> accumulating(Codec<A> codec, Function<V, A> start) {
    return new Branch<>(input, codec, new AccumulatingMapper<>(mapper, start), false, null, side);
  }

  /** Returns it as a part of a join, whose sides have no one type of value. */
  @SuppressWarnings("unchecked") // Its values meet only its own codec and combiner.
  Branch<K, Object> onSide(int number) {
    return (Branch<K, Object>)
        new Branch<>(input, valueCodec, mapper, isUnchanged, combiner, number);
  }

  @SuppressWarnings("unchecked") // The caller has tied the mapper's types to the input's.
  private static <K, V> Mapper<Object, Object, K, V> untyped(Mapper<?, ?, K, V> mapper) {
    return (Mapper<Object, Object, K, V>) mapper;
  }
}
