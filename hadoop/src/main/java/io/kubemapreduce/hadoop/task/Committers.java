package io.kubemapreduce.hadoop.task;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.util.ReflectionUtils;

/** Finds a job's committer. */
public final class Committers {
  private Committers() {}

  /** The API of the job's last phase decides. */
  public static boolean usesNewApi(JobConf settings) {
    return settings.getNumReduceTasks() == 0
        ? settings.getUseNewMapper()
        : settings.getUseNewReducer();
  }

  public static OutputCommitter of(JobConf settings, TaskAttemptContext context)
      throws IOException, InterruptedException, ClassNotFoundException {
    return usesNewApi(settings)
        ? ReflectionUtils.newInstance(context.getOutputFormatClass(), settings)
            .getOutputCommitter(context)
        : settings.getOutputCommitter();
  }
}
