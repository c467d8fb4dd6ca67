import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** wordcount|sort IN OUT */
public class HadoopJobs {
  /** Emits each word with a one. */
  public static class Words extends Mapper<LongWritable, Text, Text, IntWritable> {
    private final Text word = new Text();
    private final IntWritable one = new IntWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      byte[] bytes = line.getBytes();
      for (int i = 0, start = 0, n = line.getLength(); i <= n; i++) {
        if (i < n && bytes[i] != ' ') {
          continue;
        }
        if (i > start) {
          word.set(bytes, start, i - start);
          context.write(word, one);
        }
        start = i + 1;
      }
    }
  }

  /** Lines have no tabs, so the input key is the whole line. */
  public static class Lines extends Mapper<Text, Text, Text, NullWritable> {
    @Override
    protected void map(Text line, Text empty, Context context)
        throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance(new Configuration(), args[0]);
    job.setJarByClass(HadoopJobs.class);
    job.setNumReduceTasks(2);
    job.setOutputKeyClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[1]));
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    if (args[0].equals("wordcount")) {
      job.setMapperClass(Words.class);
      job.setCombinerClass(IntSumReducer.class);
      job.setReducerClass(IntSumReducer.class);
      job.setOutputValueClass(IntWritable.class);
    } else {
      job.setInputFormatClass(KeyValueTextInputFormat.class);
      job.setMapperClass(Lines.class);
      job.setOutputValueClass(NullWritable.class);
      job.setPartitionerClass(TotalOrderPartitioner.class);
      Configuration conf = job.getConfiguration();
      TotalOrderPartitioner.setPartitionFile(
          conf, new Path(conf.get("hadoop.tmp.dir"), "partitions"));
      InputSampler.writePartitionFile(job, new InputSampler.SplitSampler<Text, Text>(10_000, 10));
    }
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
