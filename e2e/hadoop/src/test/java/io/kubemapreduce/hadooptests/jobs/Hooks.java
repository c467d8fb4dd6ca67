package io.kubemapreduce.hadooptests.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.Tool;

/** Copies lines under a committer whose every hook shows. The third argument names the API. */
public final class Hooks extends Configured implements Tool {
  @Override
  public int run(String[] args) throws Exception {
    if (args[2].equals("mapreduce")) {
      Job job = Jobs.between(getConf(), args);
      job.setNumReduceTasks(0);
      job.setOutputFormatClass(Format.class);
      return Jobs.run(job);
    }
    JobConf job = new JobConf(getConf(), Hooks.class);
    org.apache.hadoop.mapred.FileInputFormat.addInputPath(job, new Path(args[0]));
    org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(job, new Path(args[1]));
    job.setNumReduceTasks(0);
    job.setOutputCommitter(OldCommitter.class);
    JobClient.runJob(job);
    return 0;
  }

  private static void write(Path file, String text, Configuration settings) throws IOException {
    try (OutputStream out = file.getFileSystem(settings).create(file)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  /** Lists the parts that a pattern finds, with their sizes. */
  private static void writeIndex(JobContext job, String pattern, String title) throws IOException {
    Configuration settings = job.getConfiguration();
    if (settings.getBoolean("hooks.fail", false)) {
      throw new IOException("no index today");
    }
    Path output = FileOutputFormat.getOutputPath(job);
    StringBuilder index = new StringBuilder(title);
    for (FileStatus part : output.getFileSystem(settings).globStatus(new Path(output, pattern))) {
      index.append(' ').append(part.getPath().getName()).append('=').append(part.getLen());
    }
    write(new Path(output, "index"), index.toString(), settings);
  }

  static final class Format extends TextOutputFormat<Object, Object> {
    private NewCommitter committer;

    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      if (committer == null) {
        committer = new NewCommitter(getOutputPath(task), task);
      }
      return committer;
    }
  }

  static final class NewCommitter extends FileOutputCommitter {
    private String state = "unprepared";

    NewCommitter(Path output, TaskAttemptContext task) throws IOException {
      super(output, task);
    }

    @Override
    public void setupJob(JobContext job) throws IOException {
      super.setupJob(job);
      state = "prepared";
    }

    @Override
    public void setupTask(TaskAttemptContext task) throws IOException {
      super.setupTask(task);
      state = "task-" + task.getTaskAttemptID().getTaskID().getId();
    }

    @Override
    public Path getWorkPath() throws IOException {
      return new Path(super.getWorkPath(), state);
    }

    @Override
    public void commitJob(JobContext job) throws IOException {
      writeIndex(job, "*/part-*", state);
      super.commitJob(job);
    }
  }

  static final class OldCommitter extends org.apache.hadoop.mapred.FileOutputCommitter {
    private String state = "unprepared";

    @Override
    public void setupJob(org.apache.hadoop.mapred.JobContext job) throws IOException {
      super.setupJob(job);
      state = "prepared";
    }

    @Override
    public void setupTask(org.apache.hadoop.mapred.TaskAttemptContext task) throws IOException {
      super.setupTask(task);
      write(
          new Path(getTaskAttemptPath(task), "task-" + task.getTaskAttemptID().getTaskID().getId()),
          "set up",
          task.getJobConf());
    }

    @Override
    public void commitJob(org.apache.hadoop.mapred.JobContext job) throws IOException {
      super.commitJob(job);
      writeIndex(job, "part-*", state);
    }
  }
}
