package io.kubemapreduce.hadoop.task;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Finds a job's committer. */
public final class Committers {
  private Committers() {}

  /** Returns the output format if the job's last phase, which decides, is of the new API. */
  public static @Nullable OutputFormat<?, ?> newFormat(JobConf settings, TaskAttemptContext context)
      throws ClassNotFoundException {
    boolean isNew =
        settings.getNumReduceTasks() == 0
            ? settings.getUseNewMapper()
            : settings.getUseNewReducer();
    return isNew ? ReflectionUtils.newInstance(context.getOutputFormatClass(), settings) : null;
  }

  /** Takes the result of {@link #newFormat}. */
  public static OutputCommitter of(
      JobConf settings, @Nullable OutputFormat<?, ?> format, TaskAttemptContext context)
      throws IOException, InterruptedException {
    return format == null ? settings.getOutputCommitter() : format.getOutputCommitter(context);
  }
}
