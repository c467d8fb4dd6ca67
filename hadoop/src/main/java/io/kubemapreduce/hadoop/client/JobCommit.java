package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.task.Committers;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job's committer that YARN runs in the application master.
 *
 * <p>On S3 and on a local disk, the engine does the work of {@link FileOutputCommitter}. The {@code
 * commitJob} of a subclass follows, and finds the tasks' files in place, as it does on YARN. It
 * cannot come earlier, because an upload cannot be read until it is complete.
 */
final class JobCommit {
  private static final Set<Class<?>> PLAIN =
      Set.of(FileOutputCommitter.class, org.apache.hadoop.mapred.FileOutputCommitter.class);

  private final Context context;
  private final @Nullable Path engineOutput;

  /** Null where the engine leaves it nothing to do. */
  private final @Nullable OutputCommitter committer;

  /** Takes a loader of the job's classes that shares no static field with the driver. */
  JobCommit(JobID id, JobConf job, ClassLoader loader) throws IOException {
    JobConf settings = new JobConf(job);
    settings.setClassLoader(loader);
    context = new Context(settings, id);
    OutputCommitter own = newCommitter();
    engineOutput = outputForEngine(own, settings);
    if (engineOutput == null) {
      committer = own;
    } else if (PLAIN.contains(own.getClass())) {
      committer = null;
    } else {
      // With these, the superclass moves no file and keeps the engine's marker.
      settings.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 2);
      settings.setBoolean(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, false);
      committer = newCommitter();
    }
  }

  /** Returns the folder that the engine commits to, as the engine writes it, if there is one. */
  @Nullable String engineOutput() {
    return Optional.ofNullable(engineOutput).flatMap(JobPaths::forEngine).orElse(null);
  }

  /** Whether the engine's commit is all there is to it. */
  boolean isEnginesAlone() {
    return committer == null;
  }

  /** Comes first on the thread that calls the other two. */
  void setUp() throws IOException {
    Thread.currentThread().setContextClassLoader(context.getJobConf().getClassLoader());
    if (committer != null) {
      committer.setupJob(context);
    }
  }

  void commit() throws IOException {
    if (committer == null) {
      return;
    }
    boolean isWhole = false;
    try {
      committer.commitJob(context);
      isWhole = true;
    } finally {
      if (!isWhole && engineOutput != null) {
        engineOutput
            .getFileSystem(context.getJobConf())
            .delete(new Path(engineOutput, OutputFolder.MARKER), false);
      }
    }
  }

  void abort(JobStatus.State state) throws IOException {
    if (committer != null) {
      committer.abortJob(context, state);
    }
  }

  private OutputCommitter newCommitter() throws IOException {
    JobConf settings = context.getJobConf();
    TaskAttemptContext task =
        new TaskAttemptContextImpl(
            settings, new TaskAttemptID(new TaskID(context.getJobID(), TaskType.MAP, 0), 0));
    try {
      return Committers.of(settings, Committers.newFormat(settings, task), task);
    } catch (ClassNotFoundException | InterruptedException e) {
      throw new IOException("The job's output format cannot be made", e);
    }
  }

  private static @Nullable Path outputForEngine(OutputCommitter own, JobConf settings)
      throws IOException {
    String folder = settings.get(FileOutputFormat.OUTDIR);
    if (folder == null || own.getClass().getEnclosingClass() == NullOutputFormat.class) {
      return null;
    }
    Path output = new Path(folder).getFileSystem(settings).makeQualified(new Path(folder));
    if (JobPaths.forEngine(output).isEmpty()) {
      return null;
    }
    if (own instanceof FileOutputCommitter files) {
      // One that is aimed elsewhere would not follow a task to its private folder.
      return (files.getOutputPath() + "/").startsWith(output + "/") ? output : null;
    }
    if (own instanceof org.apache.hadoop.mapred.FileOutputCommitter) {
      return output;
    }
    throw new IOException(
        "The output committer %s is not supported for %s: paths, because it does not extend FileOutputCommitter."
            .formatted(own.getClass().getName(), output.toUri().getScheme()));
  }

  /** A committer of the old API casts its context to the old interface, so this has both. */
  private static final class Context extends JobContextImpl
      implements org.apache.hadoop.mapred.JobContext {
    Context(JobConf settings, JobID id) {
      super(settings, id);
    }

    @Override
    public JobConf getJobConf() {
      return conf;
    }

    @Override
    public Progressable getProgressible() {
      return Reporter.NULL;
    }
  }
}
