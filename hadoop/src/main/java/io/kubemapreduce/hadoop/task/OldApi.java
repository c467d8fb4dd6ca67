package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.IOException;
import java.util.Locale;
import java.util.function.ToIntBiFunction;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Partitioner;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.RecordWriter;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Runs the classes of {@code org.apache.hadoop.mapred}, as Hadoop Streaming's are. */
@SuppressWarnings("unchecked") // A job's types are known only from its settings.
record OldApi(HadoopTask task) implements Api {
  @Override
  public void map(TaskSplitMetaInfo info, Bundle bundle, @Nullable Collector collector)
      throws Exception {
    JobConf settings = task.settings;
    InputSplit split = bundle.readSplit(info, InputSplit.class, settings);
    task.reporter.setSplit(split);
    if (split instanceof FileSplit file) {
      settings.set(MRJobConfig.MAP_INPUT_FILE, file.getPath().toString());
      settings.setLong(MRJobConfig.MAP_INPUT_START, file.getStart());
      settings.setLong(MRJobConfig.MAP_INPUT_PATH, file.getLength());
    }
    try (RecordReader<Object, Object> reader =
        new CountingReader(
            settings.getInputFormat().getRecordReader(split, settings, task.reporter),
            task.counters)) {
      MapRunnable<Object, Object, Object, Object> runner =
          ReflectionUtils.newInstance(settings.getMapRunnerClass(), settings);
      if (collector == null) {
        write(EngineCounter.MAP_OUTPUT_RECORDS, out -> runner.run(reader, out, task.reporter));
      } else {
        ToIntBiFunction<Object, Object> partitioner = partitioner();
        runner.run(
            reader, (key, value) -> collector.collect(key, value, partitioner), task.reporter);
      }
    }
  }

  @Override
  public boolean hasCombiner() {
    return task.settings.getCombinerClass() != null;
  }

  @Override
  public void combine(RecordCursor records, Collector collector, int partition) throws IOException {
    KeyGroups groups =
        new KeyGroups(
            records,
            task.settings.getCombinerKeyGroupingComparator(),
            task,
            EngineCounter.COMBINE_INPUT_RECORDS);
    try (Reducer<Object, Object, Object, Object> combiner =
        ReflectionUtils.newInstance(task.settings.getCombinerClass(), task.settings)) {
      while (groups.nextKey()) {
        combiner.reduce(
            groups.key(),
            groups,
            (key, value) -> collector.collect(key, value, (sameKey, sameValue) -> partition),
            task.reporter);
      }
    }
  }

  @Override
  public void reduce(RecordCursor records) throws IOException {
    KeyGroups groups =
        new KeyGroups(
            records,
            task.settings.getOutputValueGroupingComparator(),
            task,
            EngineCounter.REDUCE_INPUT_RECORDS);
    write(
        EngineCounter.REDUCE_OUTPUT_RECORDS,
        out -> {
          try (Reducer<Object, Object, Object, Object> reducer =
              ReflectionUtils.newInstance(task.settings.getReducerClass(), task.settings)) {
            while (groups.nextKey()) {
              task.counters.add(EngineCounter.REDUCE_INPUT_GROUPS, 1);
              reducer.reduce(groups.key(), groups, out, task.reporter);
            }
          }
        });
  }

  private ToIntBiFunction<Object, Object> partitioner() {
    if (task.partitions == 1) {
      return (key, value) -> 0;
    }
    Partitioner<Object, Object> partitioner =
        ReflectionUtils.newInstance(task.settings.getPartitionerClass(), task.settings);
    return (key, value) -> partitioner.getPartition(key, value, task.partitions);
  }

  private void write(EngineCounter counter, Threads.Action<OutputCollector<Object, Object>> work)
      throws IOException {
    String name = String.format(Locale.ROOT, "part-%05d", task.id.getTaskID().getId());
    RecordWriter<Object, Object> writer =
        task.settings
            .getOutputFormat()
            .getRecordWriter(FileSystem.get(task.settings), task.settings, name, task.reporter);
    work.apply(
        (key, value) -> {
          writer.write(key, value);
          synchronized (writer) { // As in Collector.
            task.counters.add(counter, 1);
          }
        });
    writer.close(task.reporter);
  }

  private record CountingReader(RecordReader<Object, Object> reader, Counters counters)
      implements RecordReader<Object, Object> {
    @Override
    public boolean next(Object key, Object value) throws IOException {
      boolean more = reader.next(key, value);
      counters.add(EngineCounter.MAP_INPUT_RECORDS, more ? 1 : 0);
      return more;
    }

    @Override
    public Object createKey() {
      return reader.createKey();
    }

    @Override
    public Object createValue() {
      return reader.createValue();
    }

    @Override
    public long getPos() throws IOException {
      return reader.getPos();
    }

    @Override
    public float getProgress() throws IOException {
      return reader.getProgress();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
