package io.kubemapreduce.hadooptests.jobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.util.Tool;

/** Four reducers that copy each value through a static field, as many published jobs do. */
public final class StaticCopy extends Configured implements Tool {
  @Override
  public int run(String[] args) throws Exception {
    Job job = Jobs.between(getConf(), args);
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setReducerClass(Copy.class);
    job.setNumReduceTasks(4);
    return Jobs.run(job);
  }

  static final class Copy extends Reducer<Text, Text, Text, Text> {
    private static final Text VALUE = new Text();

    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      for (Text value : values) {
        VALUE.set(value);
        context.write(key, VALUE);
      }
    }
  }
}
