package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.RecordBatch;
import java.io.IOException;
import java.util.function.ToIntBiFunction;

/** Takes a mapper's or a combiner's objects into the engine's sort. */
final class Collector {
  private final RecordBatch batch;
  private final RecordLayout layout;
  private final HadoopTask task;
  private final ObjectCodec keys;
  private final ObjectCodec values;
  private long records;

  Collector(ExternalSorter sorter, RecordLayout layout, HadoopTask task) throws IOException {
    batch = sorter.batch();
    this.layout = layout;
    this.task = task;
    keys = ObjectCodec.ofKeys(task.settings);
    values = ObjectCodec.ofValues(task.settings);
  }

  synchronized long records() {
    return records;
  }

  /**
   * Takes the partitioner, which is asked only if its answer is not plain. Several threads may
   * call, as those of Hadoop's MultithreadedMapRunner do.
   */
  synchronized void collect(Object key, Object value, ToIntBiFunction<Object, Object> partitioner)
      throws IOException {
    if (key.getClass() != keys.type || value.getClass() != values.type) {
      throw new IOException(
          "the map output's types are declared as %s and %s, but are %s and %s"
              .formatted(
                  keys.type.getName(),
                  values.type.getName(),
                  key.getClass().getName(),
                  value.getClass().getName()));
    }
    int partition = layout.partitionBytes == 0 ? 0 : partitioner.applyAsInt(key, value);
    if (partition < 0 || partition >= task.partitions) {
      throw new IOException(
          "the partitioner chose the partition " + partition + " for the key " + key);
    }
    ByteSink record = batch.begin();
    layout.writePartition(partition, record);
    keys.write(key, record);
    int keyEnd = record.length();
    values.write(value, record);
    records++;
    try {
      batch.end(keyEnd);
    } catch (IOException e) {
      throw task.code.escape(e);
    }
  }
}
