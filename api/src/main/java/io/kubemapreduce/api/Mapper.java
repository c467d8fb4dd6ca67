package io.kubemapreduce.api;

/**
 * Turns each input record into any number of keys with values.
 *
 * @param <I> the key of an input record; for lines, the byte offset in the file
 * @param <R> the input record
 * @param <K> the keys that it emits
 * @param <V> the values that it emits
 */
@FunctionalInterface
public interface Mapper<I, R, K, V> {
  /** Maps one record. */
  void map(I key, R record, Emitter<K, V> out) throws Exception;

  /** Runs once for each task, before its first record. */
  default void setup(Emitter<K, V> out) throws Exception {}

  /** Runs once for each task, after its last record, unless the task has failed. */
  default void cleanup(Emitter<K, V> out) throws Exception {}
}
