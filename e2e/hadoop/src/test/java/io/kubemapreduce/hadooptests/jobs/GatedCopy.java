package io.kubemapreduce.hadooptests.jobs;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Copies its input. At one moment it makes {@code waiting} in a folder, and waits for {@code open}.
 */
public final class GatedCopy extends TextInputFormat {
  /** Takes the input, the output, that folder and the moment. */
  public static void main(String[] arguments) throws Exception {
    Job job = Job.getInstance();
    job.getConfiguration().set("gate." + arguments[3], arguments[2]);
    job.setInputFormatClass(GatedCopy.class);
    job.setNumReduceTasks(0);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    List<InputSplit> splits = super.getSplits(job);
    pass(job.getConfiguration(), "listing");
    return splits;
  }

  @Override
  public RecordReader<LongWritable, Text> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    if (task.getTaskAttemptID().getTaskID().getId() == 1) {
      pass(task.getConfiguration(), "opening");
    }
    return super.createRecordReader(split, task);
  }

  private static void pass(Configuration settings, String moment) {
    String folder = settings.get("gate." + moment);
    while (folder != null && !new File(folder, "open").exists()) {
      new File(folder, "waiting").mkdir();
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }
}
