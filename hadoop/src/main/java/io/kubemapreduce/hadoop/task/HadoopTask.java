package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.runtime.program.AttemptContext;
import io.kubemapreduce.runtime.program.java.UserCode;
import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.TaskId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, as Hadoop's classes expect to find it.
 *
 * <p>Where the engine commits, the task is given an output folder of its own on the local disk.
 * Whatever its committer leaves there becomes the attempt's uploads, so any output format will do.
 */
final class HadoopTask {
  final JobConf settings;
  final org.apache.hadoop.mapred.TaskAttemptID id;
  final TaskReporter reporter;
  final UserCode code;
  final int partitions;
  final Counters counters;
  private final AttemptContext attempt;
  private final @Nullable Path ownOutput;

  HadoopTask(JobConf job, AttemptContext attempt) throws IOException {
    this.attempt = attempt;
    counters = attempt.counters();
    settings = new JobConf(job);
    partitions = job.getNumReduceTasks();
    reporter = new TaskReporter(counters);
    code = new UserCode(job.getClassLoader(), Optional::empty);
    TaskId task = attempt.attempt().task();
    JobID jobId = JobID.forName(job.get(MRJobConfig.ID));
    id =
        new org.apache.hadoop.mapred.TaskAttemptID(
            jobId.getJtIdentifier(),
            jobId.getId(),
            task.isMap() ? TaskType.MAP : TaskType.REDUCE,
            task.index(),
            attempt.attempt().number() - 1);
    settings.set(MRJobConfig.TASK_ID, id.getTaskID().toString());
    settings.set(MRJobConfig.TASK_ATTEMPT_ID, id.toString());
    settings.setBoolean(MRJobConfig.TASK_ISMAP, task.isMap());
    settings.setInt(MRJobConfig.TASK_PARTITION, task.index());
    Path local = Files.createDirectory(attempt.space().scratch().newPath("local"));
    settings.set(MRConfig.LOCAL_DIR, local.toString());
    settings.set(MRJobConfig.JOB_LOCAL_DIR, local.toString());
    ownOutput =
        job.getBoolean(Bundle.ENGINE_COMMITS, false)
            ? attempt.space().scratch().newPath("output")
            : null;
    if (ownOutput != null) {
      settings.set(
          FileOutputFormat.OUTDIR, Bundle.local(Files.createDirectory(ownOutput)).toString());
      settings.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 2);
    }
  }

  TaskAttemptContext context() {
    return new Context(settings, id, reporter);
  }

  /** A committer of the old API casts its context to the old interface, so this has both. */
  private static final class Context extends TaskAttemptContextImpl
      implements org.apache.hadoop.mapred.TaskAttemptContext {
    private final TaskReporter progress;

    Context(JobConf settings, org.apache.hadoop.mapred.TaskAttemptID id, TaskReporter reporter) {
      super(settings, id, reporter);
      progress = reporter;
    }

    @Override
    public org.apache.hadoop.mapred.TaskAttemptID getTaskAttemptID() {
      return (org.apache.hadoop.mapred.TaskAttemptID) super.getTaskAttemptID();
    }

    @Override
    public Progressable getProgressible() {
      return progress;
    }

    @Override
    public JobConf getJobConf() {
      return conf;
    }
  }

  /** Returns the committer, with the task set up. */
  OutputCommitter begin() throws IOException, InterruptedException, ClassNotFoundException {
    OutputCommitter committer = Committers.of(settings, context());
    if (settings.get(FileOutputFormat.OUTDIR) != null) {
      org.apache.hadoop.fs.Path work =
          new org.apache.hadoop.fs.Path(settings.get(FileOutputFormat.OUTDIR));
      if (committer instanceof org.apache.hadoop.mapred.FileOutputCommitter
          || committer instanceof FileOutputCommitter) {
        work = FileOutputCommitter.getTaskAttemptPath(context(), work);
        work.getFileSystem(settings).mkdirs(work);
      }
      settings.set(MRJobConfig.TASK_OUTPUT_DIR, work.toString());
    }
    committer.setupTask(context());
    return committer;
  }

  void commit(OutputCommitter committer) throws IOException {
    if (committer.needsTaskCommit(context())) {
      committer.commitTask(context());
    }
    reporter.finish();
    if (ownOutput == null) {
      return;
    }
    try (Stream<Path> files = Files.walk(ownOutput)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = ownOutput.relativize(file).toString();
        if (!name.startsWith(FileOutputCommitter.PENDING_DIR_NAME)) {
          attempt.output().copy(name, file);
        }
      }
    } catch (IOException e) {
      throw code.escape(e);
    }
  }
}
