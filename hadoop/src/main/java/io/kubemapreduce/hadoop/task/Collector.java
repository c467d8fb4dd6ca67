package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.IOException;
import java.util.function.ToIntBiFunction;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;

/** Takes a mapper's or a combiner's objects into the engine's sort. */
final class Collector {
  private final ExternalSorter sorter;
  private final RecordLayout layout;
  private final HadoopTask task;
  private final Class<?> keyType;
  private final Class<?> valueType;
  private final Serializer<Object> keys;
  private final Serializer<Object> values;
  private long records;

  Collector(ExternalSorter sorter, RecordLayout layout, HadoopTask task) throws IOException {
    this.sorter = sorter;
    this.layout = layout;
    this.task = task;
    keyType = task.settings.getMapOutputKeyClass();
    valueType = task.settings.getMapOutputValueClass();
    keys = serializerOf(keyType);
    values = serializerOf(valueType);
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
    if (key.getClass() != keyType || value.getClass() != valueType) {
      throw new IOException(
          "the map output's types are declared as %s and %s, but are %s and %s"
              .formatted(
                  keyType.getName(),
                  valueType.getName(),
                  key.getClass().getName(),
                  value.getClass().getName()));
    }
    int partition = layout.partitionBytes == 0 ? 0 : partitioner.applyAsInt(key, value);
    if (partition < 0 || partition >= task.partitions) {
      throw new IOException(
          "the partitioner chose the partition " + partition + " for the key " + key);
    }
    ByteSink record = sorter.beginRecord();
    layout.writePartition(partition, record);
    layout.form.write(key, keys, record);
    int keyEnd = record.length();
    values.serialize(value);
    records++;
    try {
      sorter.endRecord(keyEnd);
    } catch (IOException e) {
      throw task.code.escape(e);
    }
  }

  @SuppressWarnings("unchecked") // collect checks each object's class.
  private Serializer<Object> serializerOf(Class<?> type) throws IOException {
    Serializer<Object> serializer =
        new SerializationFactory(task.settings).getSerializer((Class<Object>) type);
    if (serializer == null) {
      throw new FatalException(
          "No serialization in io.serializations takes "
              + type.getName()
              + ", which the job's maps emit.");
    }
    serializer.open(sorter.beginRecord());
    return serializer;
  }
}
