package io.kubemapreduce.hadooptests.jobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** What the drivers here have in common. */
final class Jobs {
  private Jobs() {}

  /** Returns a job of the new API from the first argument to the second, whose output is text. */
  static Job between(Configuration settings, String[] args) throws IOException {
    Job job = Job.getInstance(settings);
    job.setJarByClass(Jobs.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    return job;
  }

  static int run(Job job) throws IOException, InterruptedException, ClassNotFoundException {
    return job.waitForCompletion(true) ? 0 : 1;
  }
}
