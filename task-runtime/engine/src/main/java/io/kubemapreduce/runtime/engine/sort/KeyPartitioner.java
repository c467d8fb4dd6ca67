package io.kubemapreduce.runtime.engine.sort;

/** Chooses the partition of an encoded key. */
@FunctionalInterface
public interface KeyPartitioner {
  /** Gives a key the partition that Hadoop's default gives to a text of the same bytes. */
  KeyPartitioner HASH =
      (bytes, start, length, partitions) -> {
        int hash = 1;
        for (int i = start; i < start + length; i++) {
          hash = 31 * hash + bytes[i];
        }
        return (hash & Integer.MAX_VALUE) % partitions;
      };

  /** Returns a number from 0 to {@code partitions - 1}. */
  int partition(byte[] bytes, int start, int length, int partitions);
}
