package io.kubemapreduce.hadooptests.jobs;

import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.KeyValueTextInputFormat;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.MultipleTextOutputFormat;
import org.apache.hadoop.util.Tool;

/**
 * A job of the old API that groups keys by their first character, and gives each group a folder.
 */
public final class Initials extends Configured implements Tool {
  @Override
  public int run(String[] args) throws IOException {
    JobConf job = new JobConf(getConf(), Initials.class);
    job.setInputFormat(KeyValueTextInputFormat.class);
    KeyValueTextInputFormat.addInputPath(job, new Path(args[0]));
    job.setOutputKeyClass(Text.class);
    job.setOutputValueGroupingComparator(ByInitial.class);
    job.setReducerClass(Size.class);
    job.setOutputFormat(Folders.class);
    Folders.setOutputPath(job, new Path(args[1]));
    System.out.println(
        "groups="
            + JobClient.runJob(job).getCounters().findCounter("a.group", "a.name").getValue());
    return 0;
  }

  static final class ByInitial extends WritableComparator {
    ByInitial() {
      super(Text.class, true);
    }

    @Override
    public int compare(Object one, Object other) {
      return ((Text) one).charAt(0) - ((Text) other).charAt(0);
    }
  }

  static final class Size extends MapReduceBase implements Reducer<Text, Text, Text, Text> {
    @Override
    public void reduce(
        Text first, Iterator<Text> values, OutputCollector<Text, Text> out, Reporter reporter)
        throws IOException {
      int size = 0;
      for (; values.hasNext(); values.next()) {
        size++;
      }
      reporter.incrCounter("a.group", "a.name", 1);
      out.collect(first, new Text(Integer.toString(size)));
    }
  }

  static final class Folders extends MultipleTextOutputFormat<Text, Text> {
    @Override
    protected String generateFileNameForKeyValue(Text key, Text value, String name) {
      return key.charAt(0) + "/" + name;
    }
  }
}
