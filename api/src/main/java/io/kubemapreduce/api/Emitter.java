package io.kubemapreduce.api;

/** Takes a mapper's output, from one thread at a time. */
@FunctionalInterface
public interface Emitter<K, V> {
  /** Emits a key with a value. Both are encoded at once, so the caller may reuse them. */
  void emit(K key, V value);
}
