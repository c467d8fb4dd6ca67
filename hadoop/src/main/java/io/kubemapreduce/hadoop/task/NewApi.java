package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.IOException;
import java.util.function.ToIntBiFunction;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.counters.GenericCounter;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.mapreduce.task.ReduceContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Runs the classes of {@code org.apache.hadoop.mapreduce}. */
@SuppressWarnings("unchecked") // A job's types are known only from its settings.
record NewApi(HadoopTask task, OutputCommitter committer) implements Api {
  @Override
  public void map(TaskSplitMetaInfo info, Bundle bundle, @Nullable Collector collector)
      throws Exception {
    TaskAttemptContext context = task.context();
    InputSplit split = bundle.readSplit(info, InputSplit.class, task.settings);
    Mapper<Object, Object, Object, Object> mapper =
        (Mapper<Object, Object, Object, Object>) create(context.getMapperClass());
    RecordReader<Object, Object> reader =
        (RecordReader<Object, Object>)
            create(context.getInputFormatClass()).createRecordReader(split, context);
    RecordWriter<Object, Object> writer =
        collector == null
            ? output(EngineCounter.MAP_OUTPUT_RECORDS)
            : into(collector, partitioner(context));
    Mapper<Object, Object, Object, Object>.Context mapping =
        new WrappedMapper<Object, Object, Object, Object>()
            .getMapContext(
                new MapContextImpl<>(
                    task.settings, task.id, reader, writer, committer, task.reporter, split) {
                  @Override
                  public boolean nextKeyValue() throws IOException, InterruptedException {
                    boolean more = super.nextKeyValue();
                    task.counters.add(EngineCounter.MAP_INPUT_RECORDS, more ? 1 : 0);
                    return more;
                  }
                });
    try (reader) {
      reader.initialize(split, mapping);
      mapper.run(mapping);
    }
    writer.close(mapping);
  }

  @Override
  public boolean hasCombiner() {
    return task.settings.get(MRJobConfig.COMBINE_CLASS_ATTR) != null;
  }

  @Override
  public void combine(RawRecords records, Collector collector, int partition) throws Exception {
    run(
        task.context().getCombinerClass(),
        records,
        task.settings.getCombinerKeyGroupingComparator(),
        into(collector, (key, value) -> partition),
        new GenericCounter(),
        counter(EngineCounter.COMBINE_INPUT_RECORDS));
  }

  @Override
  public void reduce(RawRecords records) throws Exception {
    run(
        task.context().getReducerClass(),
        records,
        task.settings.getOutputValueGroupingComparator(),
        output(EngineCounter.REDUCE_OUTPUT_RECORDS),
        counter(EngineCounter.REDUCE_INPUT_GROUPS),
        counter(EngineCounter.REDUCE_INPUT_RECORDS));
  }

  private void run(
      Class<?> type,
      RawRecords records,
      RawComparator<?> grouping,
      RecordWriter<Object, Object> writer,
      Counter groups,
      Counter values)
      throws IOException, InterruptedException {
    Reducer<Object, Object, Object, Object>.Context reducing =
        new WrappedReducer<Object, Object, Object, Object>()
            .getReducerContext(
                new ReduceContextImpl<>(
                    task.settings,
                    task.id,
                    records,
                    groups,
                    values,
                    writer,
                    committer,
                    task.reporter,
                    (RawComparator<Object>) grouping,
                    (Class<Object>) task.settings.getMapOutputKeyClass(),
                    (Class<Object>) task.settings.getMapOutputValueClass()));
    ((Reducer<Object, Object, Object, Object>) create(type)).run(reducing);
    writer.close(reducing);
  }

  private ToIntBiFunction<Object, Object> partitioner(TaskAttemptContext context)
      throws ClassNotFoundException {
    if (task.partitions == 1) {
      return (key, value) -> 0;
    }
    Partitioner<Object, Object> partitioner =
        (Partitioner<Object, Object>) create(context.getPartitionerClass());
    return (key, value) -> partitioner.getPartition(key, value, task.partitions);
  }

  private RecordWriter<Object, Object> output(EngineCounter counter)
      throws IOException, InterruptedException {
    RecordWriter<Object, Object> writer =
        (RecordWriter<Object, Object>) task.outputFormat().getRecordWriter(task.context());
    return new RecordWriter<>() {
      @Override
      public void write(Object key, Object value) throws IOException, InterruptedException {
        writer.write(key, value);
        task.counters.add(counter, 1);
      }

      @Override
      public void close(TaskAttemptContext closing) throws IOException, InterruptedException {
        writer.close(closing);
      }
    };
  }

  private static RecordWriter<Object, Object> into(
      Collector collector, ToIntBiFunction<Object, Object> partitioner) {
    return new RecordWriter<>() {
      @Override
      public void write(Object key, Object value) throws IOException {
        collector.collect(key, value, partitioner);
      }

      @Override
      public void close(TaskAttemptContext closing) {}
    };
  }

  private Counter counter(EngineCounter counter) {
    return new GenericCounter() {
      @SuppressWarnings("UnsynchronizedOverridesSynchronized") // One thread reduces.
      @Override
      public void increment(long amount) {
        task.counters.add(counter, amount);
      }
    };
  }

  private <T> T create(Class<T> type) {
    return ReflectionUtils.newInstance(type, task.settings);
  }
}
