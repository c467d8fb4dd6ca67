package io.kubemapreduce.api;

/**
 * A {@link Reducer} whose result keeps its types on the way to the next step.
 *
 * @param <A> the keys that it emits
 * @param <B> the values that it emits
 */
@FunctionalInterface
public interface TypedReducer<K, V, A, B> extends ReducerHooks<Emitter<A, B>> {
  /** Reduces one key, as {@link Reducer#reduce} does. */
  void reduce(K key, Iterable<V> values, Emitter<A, B> out) throws Exception;
}
