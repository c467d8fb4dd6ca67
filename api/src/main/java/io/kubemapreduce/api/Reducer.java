package io.kubemapreduce.api;

/** Turns a key and all of its values into output. Keys arrive in order. */
@FunctionalInterface
public interface Reducer<K, V> extends ReducerHooks<Output> {
  /**
   * Reduces one key.
   *
   * @param values in the order of their inputs and splits, then in the order emitted. They stream
   *     from disk, so they may exceed memory and can be iterated only once.
   */
  void reduce(K key, Iterable<V> values, Output out) throws Exception;
}
