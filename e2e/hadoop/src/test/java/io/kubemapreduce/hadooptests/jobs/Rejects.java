package io.kubemapreduce.hadooptests.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.LongSumReducer;
import org.apache.hadoop.mapred.lib.MultithreadedMapRunner;
import org.apache.hadoop.util.Tool;

/**
 * Its map has several threads, and leaves a note beside the output. Its driver then reads every
 * file of the output, whatever its name.
 */
public final class Rejects extends Configured implements Tool {
  @Override
  public int run(String[] args) throws IOException {
    JobConf job = new JobConf(getConf(), Rejects.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    job.setMapRunnerClass(MultithreadedMapRunner.class);
    job.setMapperClass(Repeat.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    JobClient.runJob(job);

    FileSystem files = FileSystem.get(job);
    Map<String, String> read = new TreeMap<>();
    for (FileStatus file : files.listStatus(new Path(args[1]))) {
      try (InputStream in = files.open(file.getPath())) {
        read.put(
            file.getPath().getName() + ":" + file.getLen(), new String(in.readAllBytes(), UTF_8));
      }
    }
    Files.writeString(java.nio.file.Path.of(args[1] + ".read"), read.toString());
    return 0;
  }

  static final class Repeat extends MapReduceBase
      implements Mapper<LongWritable, Text, Text, LongWritable> {
    private JobConf job;

    @Override
    public void configure(JobConf given) {
      job = given;
    }

    @Override
    public void map(
        LongWritable offset, Text line, OutputCollector<Text, LongWritable> out, Reporter reporter)
        throws IOException {
      for (int i = 0; i < 100_000; i++) {
        out.collect(line, new LongWritable(1));
      }
    }

    @Override
    public void close() throws IOException {
      Path output = FileOutputFormat.getOutputPath(job);
      Path note = new Path(output.getParent(), output.getName() + "-notes/note");
      try (OutputStream out = note.getFileSystem(job).create(note)) {
        out.write("none".getBytes(UTF_8));
      }
    }
  }
}
