package io.kubemapreduce.api;

/**
 * What a reducer may do before and after its keys.
 *
 * @param <O> an {@link Output}, or an {@link Emitter} if the result is typed
 */
public interface ReducerHooks<O> {
  /** Runs once for each partition, before its first key. */
  default void setup(O out) throws Exception {}

  /** Runs once for each partition, after its last key, unless the task has failed. */
  default void cleanup(O out) throws Exception {}
}
