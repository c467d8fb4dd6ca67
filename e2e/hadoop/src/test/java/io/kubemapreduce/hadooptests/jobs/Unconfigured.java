package io.kubemapreduce.hadooptests.jobs;

import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ExitUtil;
import org.apache.hadoop.util.ToolRunner;

/** Hadoop Streaming without the settings that a {@link Batch} gives its tools. */
public final class Unconfigured {
  private Unconfigured() {}

  public static void main(String[] args) throws Exception {
    ExitUtil.terminate(ToolRunner.run(new StreamJob(), args));
  }
}
