package io.kubemapreduce.hadooptests.jobs;

import java.util.concurrent.FutureTask;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;

/** Ends early, and always with the status 0. The third argument says where. */
public final class Quitter {
  private Quitter() {}

  public static void main(String[] args) throws Exception {
    Job job = Jobs.between(new Configuration(), args);
    job.setNumReduceTasks(0);
    job.setMaxMapAttempts(1);
    job.setMaxReduceAttempts(1);
    switch (args[2]) {
      case "task" -> {
        job.setMapperClass(Quit.class);
        System.out.println("succeeded=" + job.waitForCompletion(true));
      }
      case "driver" -> {
        job.submit();
        System.exit(0);
      }
      default -> new Thread(new FutureTask<>(() -> job.waitForCompletion(true))).start();
    }
  }

  static final class Quit extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) {
      try {
        System.exit(0);
      } catch (RuntimeException e) {
        context.getCounter("quitter", "bad records").increment(1);
      }
    }
  }
}
