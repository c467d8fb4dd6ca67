package io.kubemapreduce.runtime.engine.program.java;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Codec;
import io.kubemapreduce.api.Grouping;
import io.kubemapreduce.api.Partitioner;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.KeyPartitioner;
import io.kubemapreduce.runtime.model.failure.FatalException;
import org.jspecify.annotations.Nullable;

/** A pipeline's partitioner and grouping, for keys that are encoded. */
final class JavaKeys<K> implements KeyPartitioner, KeyGrouper {
  private final Codec<K> codec;
  private final @Nullable Partitioner<K> partitioner;
  private final @Nullable Grouping<K, ?> grouping;
  private final ByteSource source = new ByteSource();
  private final ByteSink group = new ByteSink();

  JavaKeys(Pipeline<K, ?> pipeline) {
    codec = pipeline.keyCodec();
    partitioner = pipeline.partitioner().orElse(null);
    grouping = pipeline.grouping().orElse(null);
  }

  @Override
  public int partition(byte[] bytes, int start, int length, int partitions) {
    if (partitioner != null) {
      K key = codec.readLast(source.reset(bytes, start, length));
      int partition = partitioner.partition(key, partitions);
      if (partition < 0 || partition >= partitions) {
        throw new FatalException(
            "The partitioner chose partition %d for the key %s, but they are numbered 0 to %d."
                .formatted(partition, key, partitions - 1));
      }
      return partition;
    }
    if (grouping == null) {
      return HASH.partition(bytes, start, length, partitions);
    }
    group.clear();
    grouping.writeAsKey(codec.readLast(source.reset(bytes, start, length)), group);
    return HASH.partition(group.array(), 0, group.length(), partitions);
  }

  @Override
  public int groupLength(byte[] bytes, int start, int length) {
    if (grouping == null) {
      return length;
    }
    group.clear();
    grouping.writePrefix(
        codec.readLast(source.reset(bytes, start, length)), bytes, start, length, group);
    return group.length();
  }
}
