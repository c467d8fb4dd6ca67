package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.IOException;
import java.util.function.ToIntBiFunction;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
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
  public void combine(RecordCursor records, Collector collector, int partition) throws Exception {
    run(
        task.context().getCombinerClass(),
        group(
            records,
            task.settings.getCombinerKeyGroupingComparator(),
            EngineCounter.COMBINE_INPUT_RECORDS),
        () -> {},
        into(collector, (key, value) -> partition));
  }

  @Override
  public void reduce(RecordCursor records) throws Exception {
    run(
        task.context().getReducerClass(),
        group(
            records,
            task.settings.getOutputValueGroupingComparator(),
            EngineCounter.REDUCE_INPUT_RECORDS),
        () -> task.counters.add(EngineCounter.REDUCE_INPUT_GROUPS, 1),
        output(EngineCounter.REDUCE_OUTPUT_RECORDS));
  }

  private GroupedValues group(
      RecordCursor records, RawComparator<?> grouping, EngineCounter counter) throws IOException {
    return new GroupedValues(
        new ObjectCursor(records, task.settings, grouping, task.code),
        new ValueLog(ObjectCodec.ofValues(task.settings), task.newPath("marked"), task.code),
        task.counters,
        counter);
  }

  private void run(
      Class<?> type, GroupedValues values, Runnable onKey, RecordWriter<Object, Object> writer)
      throws IOException, InterruptedException {
    Reducer<Object, Object, Object, Object>.Context reducing =
        new WrappedReducer<Object, Object, Object, Object>()
            .getReducerContext(new ReducerContext(task, committer, values, onKey, writer));
    try {
      ((Reducer<Object, Object, Object, Object>) create(type)).run(reducing);
    } finally {
      values.resetBackupStore();
    }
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

  private <T> T create(Class<T> type) {
    return ReflectionUtils.newInstance(type, task.settings);
  }
}
