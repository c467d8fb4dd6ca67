package io.kubemapreduce.api;

import java.util.List;

/**
 * Two inputs with the same keys, begun by {@link Pipeline#join}.
 *
 * @param <L> the values on the left
 * @param <R> the values on the right
 */
public final class Joined<K, L, R> {
  private final Pipeline<K, L> left;
  private final Pipeline<K, R> right;
  private final CoGroup<K> both;

  Joined(Pipeline<K, L> left, Pipeline<K, R> right) {
    this.left = left;
    this.right = right;
    both = CoGroup.of(List.of(left, right));
  }

  /** Sets the reducer, which is called for each key that either side has. */
  public Pipeline<K, ?> reduce(JoinReducer<K, L, R, Output> reducer) {
    return both.reduce(reducer, onSides(reducer), out -> out, null);
  }

  /**
   * Sets a reducer whose result is typed, as {@link Pipeline#reduce(Codec, Codec, TypedReducer)}
   * does.
   */
  public <A, B> Pipeline<K, ?> reduce(
      Codec<A> keys, Codec<B> values, JoinReducer<K, L, R, Emitter<A, B>> reducer) {
    return both.reduce(
        reducer, onSides(reducer), out -> out::write, new PairCodecs<>(keys, values));
  }

  private <O> CoGroupReducer<K, O> onSides(JoinReducer<K, L, R, O> reducer) {
    return (key, sides, out) -> reducer.reduce(key, sides.of(left), sides.of(right), out);
  }
}
