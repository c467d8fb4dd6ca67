package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.hadoop.fs.Home;
import io.kubemapreduce.runtime.input.SplitReader;
import io.kubemapreduce.runtime.program.AttemptContext;
import io.kubemapreduce.runtime.sort.ExternalSorter;
import io.kubemapreduce.runtime.sort.KeyOrder;
import io.kubemapreduce.runtime.sort.RecordCursor;
import io.kubemapreduce.runtime.sort.Run;
import io.kubemapreduce.runtime.sort.RunFile;
import io.kubemapreduce.runtime.sort.Segment;
import io.kubemapreduce.runtime.stage.Guest;
import io.kubemapreduce.runtime.task.Tally;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.jspecify.annotations.Nullable;

/** One Hadoop job, for the workers in this process. */
public final class HadoopProgram implements Guest.Loaded {
  private final Bundle bundle;
  private final URLClassLoader loader;
  private final JobConf job;
  private final TaskSplitMetaInfo[] splits;
  private final CacheLinks links;

  public HadoopProgram(Bundle bundle) throws IOException {
    this.bundle = bundle;
    loader =
        JarLoader.of(Bundle.childrenOf(bundle.classPath()), bundle.directory().resolve("unpacked"));
    job = bundle.readSettings(loader);
    splits = bundle.readSplits(job);
    links = new CacheLinks(bundle, job);
    Home.set(job.getWorkingDirectory(), job);
  }

  @Override
  public @Nullable KeyOrder newKeyOrder() {
    Thread.currentThread().setContextClassLoader(loader);
    return job.getNumReduceTasks() == 0 ? null : new RecordLayout(new JobConf(job)).newOrder();
  }

  @Override
  public Run map(AttemptContext context, SplitReader unused) throws IOException {
    HadoopTask task = new HadoopTask(job, context);
    return task.code.call(
        () -> {
          OutputCommitter committer = task.begin();
          Api api = job.getUseNewMapper() ? new NewApi(task, committer) : new OldApi(task);
          RecordLayout layout = new RecordLayout(task.settings);
          ExternalSorter sorter =
              new ExternalSorter(context.space(), task.partitions, layout, null);
          api.map(splitOf(context), bundle, new Collector(sorter, layout, task));
          Run run = sorter.finishMapOutput();
          Api combining =
              new OldApi(task).hasCombiner() ? new OldApi(task) : new NewApi(task, committer);
          Run result =
              combining.hasCombiner() ? combine(run, combining, layout, task, context) : run;
          task.commit(committer);
          return result;
        });
  }

  @Override
  public void mapOnly(AttemptContext context, SplitReader unused) throws IOException {
    HadoopTask task = new HadoopTask(job, context);
    task.code.run(
        () -> {
          OutputCommitter committer = task.begin();
          (job.getUseNewMapper() ? new NewApi(task, committer) : new OldApi(task))
              .map(splitOf(context), bundle, null);
          task.commit(committer);
        });
  }

  @Override
  public void reduce(AttemptContext context, RecordCursor records) throws IOException {
    HadoopTask task = new HadoopTask(job, context);
    task.code.run(
        () -> {
          OutputCommitter committer = task.begin();
          (job.getUseNewReducer() ? new NewApi(task, committer) : new OldApi(task))
              .reduce(new RawRecords(records, new RecordLayout(task.settings), task.code));
          task.commit(committer);
        });
  }

  @Override
  public void close() throws IOException {
    try (loader) {
      links.close();
    }
  }

  private TaskSplitMetaInfo splitOf(AttemptContext context) {
    TaskSplitMetaInfo split = splits[context.attempt().task().index()];
    context.counters().add(Tally.BYTES_READ, Math.max(0, split.getInputDataLength()));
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
    context.counters().add(Tally.COMBINE_OUTPUT_RECORDS, combined.records());
    return combined;
  }
}
