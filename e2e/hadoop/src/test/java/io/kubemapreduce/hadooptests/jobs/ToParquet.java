package io.kubemapreduce.hadooptests.jobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.util.Tool;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleOutputFormat;
import org.apache.parquet.hadoop.example.GroupWriteSupport;
import org.apache.parquet.hadoop.mapred.DeprecatedParquetOutputFormat;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes lines as Parquet, under Parquet's own committer. The third argument names the API. */
public final class ToParquet extends Configured implements Tool {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType("message row { required binary line (UTF8); }");

  @Override
  public int run(String[] args) throws Exception {
    GroupWriteSupport.setSchema(SCHEMA, getConf());
    getConf().set("parquet.compression", "snappy");
    if (args[2].equals("mapreduce")) {
      Job job = Jobs.between(getConf(), args);
      job.setMapperClass(NewRows.class);
      job.setNumReduceTasks(0);
      job.setOutputFormatClass(ExampleOutputFormat.class);
      return Jobs.run(job);
    }
    JobConf job = new JobConf(getConf(), ToParquet.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    job.setMapperClass(OldRows.class);
    job.setNumReduceTasks(0);
    DeprecatedParquetOutputFormat.setAsOutputFormat(job);
    DeprecatedParquetOutputFormat.setWriteSupportClass(job, GroupWriteSupport.class);
    JobClient.runJob(job);
    return 0;
  }

  private static Group rowOf(Text line) {
    return new SimpleGroup(SCHEMA).append("line", line.toString());
  }

  static final class NewRows extends Mapper<LongWritable, Text, Void, Group> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(null, rowOf(line));
    }
  }

  static final class OldRows extends MapReduceBase
      implements org.apache.hadoop.mapred.Mapper<LongWritable, Text, Void, Group> {
    @Override
    public void map(
        LongWritable offset, Text line, OutputCollector<Void, Group> out, Reporter reporter)
        throws IOException {
      out.collect(null, rowOf(line));
    }
  }
}
