package io.kubemapreduce.api;

/** Chooses the partition, and so the part file, of a key. */
@FunctionalInterface
public interface Partitioner<K> {
  /** Returns a number from 0 to {@code partitions - 1}, the same for equal keys in every task. */
  int partition(K key, int partitions);
}
