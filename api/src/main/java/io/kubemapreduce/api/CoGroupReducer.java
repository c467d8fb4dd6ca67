package io.kubemapreduce.api;

/**
 * A {@link JoinReducer} for any number of sides.
 *
 * @param <O> an {@link Output}, or an {@link Emitter} if the result is typed
 */
@FunctionalInterface
public interface CoGroupReducer<K, O> extends ReducerHooks<O> {
  /** One key's values. */
  interface Sides {
    /** Returns those of one of the pipelines that {@link CoGroup#of} was given. */
    <V> Iterable<V> of(Pipeline<?, V> side);
  }

  /** Reduces one key. */
  void reduce(K key, Sides sides, O out) throws Exception;
}
