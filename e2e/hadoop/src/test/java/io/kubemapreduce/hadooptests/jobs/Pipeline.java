package io.kubemapreduce.hadooptests.jobs;

import io.kubemapreduce.hadooptests.library.Step;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;

/**
 * Counts numbers from two kinds of input, shortens them until a counter says that none is long, and
 * files them by sign.
 */
public final class Pipeline extends Configured implements Tool {
  enum Numbers {
    LONG
  }

  /** Takes a file of numbers, a file of numbers with counts, and the output folder. */
  @Override
  public int run(String[] args) throws Exception {
    int round = 0;
    Job job = summing(new Path(args[2], "round-0"));
    MultipleInputs.addInputPath(job, new Path(args[0]), TextInputFormat.class, Single.class);
    MultipleInputs.addInputPath(
        job, new Path(args[1]), KeyValueTextInputFormat.class, Counted.class);
    finish(job);
    do {
      job = summing(new Path(args[2], "round-" + (round + 1)));
      read(job, new Path(args[2], "round-" + round++));
      job.setMapperClass(Shorten.class);
      finish(job);
    } while (job.getCounters().findCounter(Numbers.LONG).getValue() > 0);

    job = summing(new Path(args[2], "filed"));
    read(job, new Path(args[2], "round-" + round));
    job.setReducerClass(BySign.class);
    job.setOutputFormatClass(TextOutputFormat.class);
    MultipleOutputs.addNamedOutput(
        job, "negative", SequenceFileOutputFormat.class, LongWritable.class, LongWritable.class);
    cutAt(job, new Path(args[2], "_cuts"), -3, 4);
    finish(job);
    return 0;
  }

  private Job summing(Path output) throws IOException {
    Job job = Job.getInstance(getConf());
    job.setJarByClass(Pipeline.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setNumReduceTasks(3);
    job.setOutputKeyClass(LongWritable.class);
    job.setOutputValueClass(LongWritable.class);
    job.setOutputFormatClass(SequenceFileOutputFormat.class);
    SequenceFileOutputFormat.setOutputPath(job, output);
    return job;
  }

  private static void read(Job job, Path input) throws IOException {
    job.setInputFormatClass(SequenceFileInputFormat.class);
    SequenceFileInputFormat.addInputPath(job, input);
  }

  private void cutAt(Job job, Path file, long... cuts) throws IOException {
    try (SequenceFile.Writer writer =
        SequenceFile.createWriter(
            getConf(),
            SequenceFile.Writer.file(file),
            SequenceFile.Writer.keyClass(LongWritable.class),
            SequenceFile.Writer.valueClass(NullWritable.class))) {
      for (long cut : cuts) {
        writer.append(new LongWritable(cut), NullWritable.get());
      }
    }
    job.setPartitionerClass(TotalOrderPartitioner.class);
    TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), file);
  }

  private static void finish(Job job) throws Exception {
    if (!job.waitForCompletion(false)) {
      throw new IOException(job.getStatus().getFailureInfo());
    }
    for (Enum<?> counter :
        List.<Enum<?>>of(
            Numbers.LONG,
            TaskCounter.MAP_INPUT_RECORDS,
            TaskCounter.MAP_OUTPUT_RECORDS,
            TaskCounter.COMBINE_INPUT_RECORDS,
            TaskCounter.COMBINE_OUTPUT_RECORDS,
            TaskCounter.REDUCE_INPUT_GROUPS,
            TaskCounter.REDUCE_INPUT_RECORDS,
            TaskCounter.REDUCE_OUTPUT_RECORDS)) {
      System.out.println(counter + "=" + job.getCounters().findCounter(counter).getValue());
    }
  }

  static final class Single extends Mapper<LongWritable, Text, LongWritable, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(parse(line), new LongWritable(1));
    }
  }

  static final class Counted extends Mapper<Text, Text, LongWritable, LongWritable> {
    @Override
    protected void map(Text number, Text count, Context context)
        throws IOException, InterruptedException {
      context.write(parse(number), parse(count));
    }
  }

  static final class Shorten
      extends Mapper<LongWritable, LongWritable, LongWritable, LongWritable> {
    @Override
    protected void map(LongWritable number, LongWritable count, Context context)
        throws IOException, InterruptedException {
      long next = Step.after(number.get());
      context.getCounter(Numbers.LONG).increment(Math.abs(next) > 9 ? 1 : 0);
      context.write(new LongWritable(next), count);
    }
  }

  static final class BySign
      extends Reducer<LongWritable, LongWritable, LongWritable, LongWritable> {
    private MultipleOutputs<LongWritable, LongWritable> outputs;

    @Override
    protected void setup(Context context) {
      outputs = new MultipleOutputs<>(context);
    }

    @Override
    protected void reduce(LongWritable number, Iterable<LongWritable> counts, Context context)
        throws IOException, InterruptedException {
      for (LongWritable count : counts) {
        context.write(number, count);
        if (number.get() < 0) {
          outputs.write("negative", number, count);
        } else {
          outputs.write(number, count, "others/digits");
        }
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      outputs.close();
    }
  }

  private static LongWritable parse(Text number) {
    return new LongWritable(Long.parseLong(number.toString()));
  }
}
