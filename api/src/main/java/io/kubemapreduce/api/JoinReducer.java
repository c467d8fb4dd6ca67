package io.kubemapreduce.api;

/**
 * Turns a key and its values on two sides into output. Keys arrive in order.
 *
 * @param <O> an {@link Output}, or an {@link Emitter} if the result is typed
 */
@FunctionalInterface
public interface JoinReducer<K, L, R, O> extends ReducerHooks<O> {
  /**
   * Reduces one key. Either side may be empty or exceed memory, and can be iterated any number of
   * times until this returns.
   */
  void reduce(K key, Iterable<L> left, Iterable<R> right, O out) throws Exception;
}
