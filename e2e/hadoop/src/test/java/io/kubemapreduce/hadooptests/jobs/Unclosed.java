package io.kubemapreduce.hadooptests.jobs;

import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapred.lib.IdentityReducer;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.util.Progressable;

/**
 * Its tasks throw, in each API and on each side. Their writers say when they are opened and closed.
 */
public final class Unclosed {
  private Unclosed() {}

  /** Takes the input. */
  public static void main(String[] args) throws Exception {
    for (int reducers = 0; reducers < 2; reducers++) {
      Job current = failing(args[0], reducers);
      current.setOutputFormatClass(Loud.class);
      if (reducers == 0) {
        current.setMapperClass(NewMapper.class);
      } else {
        current.setReducerClass(NewReducer.class);
      }
      current.waitForCompletion(false);
    }
    Job old = failing(args[0], 1);
    JobConf settings = (JobConf) old.getConfiguration();
    settings.setMapperClass(IdentityMapper.class);
    settings.setReducerClass(OldReducer.class);
    settings.setOutputFormat(OldLoud.class);
    old.waitForCompletion(false);
  }

  private static Job failing(String input, int reducers) throws IOException {
    Job job = Job.getInstance();
    job.setJarByClass(Unclosed.class);
    job.setNumReduceTasks(reducers);
    job.setMaxMapAttempts(1);
    job.setMaxReduceAttempts(1);
    FileInputFormat.addInputPath(job, new Path(input));
    return job;
  }

  static final class NewMapper extends Mapper<Object, Object, Object, Object> {
    @Override
    protected void map(Object key, Object value, Context context) {
      throw new IllegalStateException("on purpose");
    }
  }

  static final class NewReducer extends Reducer<Object, Object, Object, Object> {
    @Override
    protected void reduce(Object key, Iterable<Object> values, Context context) {
      throw new IllegalStateException("on purpose");
    }
  }

  static final class OldReducer extends IdentityReducer<Object, Object> {
    @Override
    public void reduce(
        Object key,
        Iterator<Object> values,
        OutputCollector<Object, Object> out,
        Reporter reporter) {
      throw new IllegalStateException("on purpose");
    }
  }

  static final class Loud extends NullOutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext context) {
      System.err.println("a writer opened");
      return new RecordWriter<>() {
        @Override
        public void write(Object key, Object value) {}

        @Override
        public void close(TaskAttemptContext closing) {
          System.err.println("a writer closed");
        }
      };
    }
  }

  static final class OldLoud extends org.apache.hadoop.mapred.lib.NullOutputFormat<Object, Object> {
    @Override
    public org.apache.hadoop.mapred.RecordWriter<Object, Object> getRecordWriter(
        FileSystem files, JobConf job, String name, Progressable progress) {
      System.err.println("a writer opened");
      return new org.apache.hadoop.mapred.RecordWriter<>() {
        @Override
        public void write(Object key, Object value) {}

        @Override
        public void close(Reporter reporter) {
          System.err.println("a writer closed");
        }
      };
    }
  }
}
