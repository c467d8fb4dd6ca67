package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.hadoop.fs.InputResults;
import io.kubemapreduce.hadoop.isolation.TaskProcess;
import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.KeyOrder;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.RunFile;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.jspecify.annotations.Nullable;

/** A Hadoop job as one attempt runs it. The settings have that attempt's class loader. */
record HadoopProgram(
    Bundle bundle, List<TaskSplitMetaInfo> splits, JobConf settings, TaskProcess process)
    implements Program {
  @Override
  public @Nullable KeyOrder newKeyOrder() {
    return settings.getNumReduceTasks() == 0 ? null : new RecordLayout(settings).newOrder();
  }

  @Override
  public Run map(AttemptContext context, MapInput unused) throws IOException {
    HadoopTask task = new HadoopTask(settings, context, process);
    return task.call(
        committer -> {
          Api api = settings.getUseNewMapper() ? new NewApi(task, committer) : new OldApi(task);
          RecordLayout layout = new RecordLayout(settings);
          ExternalSorter sorter =
              new ExternalSorter(context.space(), task.partitions, layout, null);
          Collector collector = new Collector(sorter, layout, task);
          task.reporter.follow(TaskCounter.MAP_OUTPUT_RECORDS, collector::records);
          mapSplit(api, context, collector);
          Run run = sorter.finishMapOutput();
          Api combining =
              new OldApi(task).hasCombiner() ? new OldApi(task) : new NewApi(task, committer);
          return combining.hasCombiner() ? combine(run, combining, layout, task, context) : run;
        });
  }

  @Override
  public void mapOnly(AttemptContext context, MapInput unused) throws IOException {
    HadoopTask task = new HadoopTask(settings, context, process);
    task.call(
        committer -> {
          Api api = settings.getUseNewMapper() ? new NewApi(task, committer) : new OldApi(task);
          mapSplit(api, context, null);
          return api;
        });
  }

  @Override
  public void reduce(AttemptContext context, RecordCursor records) throws IOException {
    HadoopTask task = new HadoopTask(settings, context, process);
    task.call(
        committer -> {
          Api api = settings.getUseNewReducer() ? new NewApi(task, committer) : new OldApi(task);
          api.reduce(new RawRecords(records, new RecordLayout(settings), task.code));
          return api;
        });
  }

  /** A result that was replaced is the likelier cause of whatever the map throws, too. */
  private void mapSplit(Api api, AttemptContext context, @Nullable Collector collector)
      throws Exception {
    TaskSplitMetaInfo split = splitOf(context);
    try {
      api.map(split, bundle, collector);
    } finally {
      if (InputResults.arePinned(settings)) {
        InputResults.requireUnchanged(settings, SplitFiles.of(bundle, split, settings));
      }
    }
  }

  private TaskSplitMetaInfo splitOf(AttemptContext context) {
    TaskSplitMetaInfo split = splits.get(context.attempt().task().index());
    context.counters().add(EngineCounter.BYTES_READ, Math.max(0, split.getInputDataLength()));
    return split;
  }

  private static Run combine(
      Run mapped, Api api, RecordLayout layout, HadoopTask task, AttemptContext context)
      throws Exception {
    ExternalSorter sorter = new ExternalSorter(context.space(), task.partitions, layout, null);
    Collector collector = new Collector(sorter, layout, task);
    for (int partition = 0; partition < task.partitions; partition++) {
      Segment segment = RunFile.segment(mapped.file(), partition);
      if (segment.length() > 0) {
        try (RecordCursor records = context.space().merger().merge(List.of(segment))) {
          api.combine(new RawRecords(records, layout, task.code), collector, partition);
        }
      }
    }
    Files.delete(mapped.file());
    Run combined = sorter.finish();
    context.counters().add(EngineCounter.COMBINE_OUTPUT_RECORDS, combined.records());
    return combined;
  }
}
