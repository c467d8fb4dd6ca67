package io.kubemapreduce.api;

/** Turns a key and all of its values into output. Keys arrive in order. */
@FunctionalInterface
public interface Reducer<K, V> {
  /**
   * Reduces one key.
   *
   * @param values in the order of their splits, then in the order emitted. They stream from disk,
   *     so they may exceed memory and can be iterated only once.
   */
  void reduce(K key, Iterable<V> values, Output out) throws Exception;

  /** Runs once for each partition, before its first key. */
  default void setup(Output out) throws Exception {}

  /** Runs once for each partition, after its last key, unless the task has failed. */
  default void cleanup(Output out) throws Exception {}
}
