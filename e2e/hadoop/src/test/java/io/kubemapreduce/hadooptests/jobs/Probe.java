package io.kubemapreduce.hadooptests.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.commons.logging.LogFactory;
import org.apache.commons.math3.primes.Primes;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableName;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.util.Tool;
import org.apache.log4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Each task says what it finds in its process, and then leaves marks that no other should find. A
 * line of the output is a subject and one task's finding.
 */
public final class Probe extends Configured implements Tool {
  private static int marks;

  @Override
  public int run(String[] args) throws Exception {
    marks++;
    System.setProperty("probe.mark", "driver");
    Job job = Jobs.between(getConf(), args);
    job.setMapperClass(Look.class);
    job.setReducerClass(Gather.class);
    job.setNumReduceTasks(2);
    return Jobs.run(job);
  }

  static final class Look extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Counter read = context.getCounter(TaskCounter.MAP_INPUT_RECORDS);
      Map<String, Object> found = look(context.getConfiguration());
      leaveMarks();
      while (context.nextKeyValue()) {
        found.put("read", read.getValue());
      }
      for (Map.Entry<String, Object> finding : found.entrySet()) {
        context.write(new Text(finding.getKey()), new Text(String.valueOf(finding.getValue())));
      }
      long written = context.getCounter(TaskCounter.MAP_OUTPUT_RECORDS).getValue();
      context.write(new Text("uncounted"), new Text(Long.toString(found.size() - written)));
    }

    private static Map<String, Object> look(Configuration settings) throws IOException {
      UnaryOperator<String> variables = System::getenv;
      Map<String, Object> found = new TreeMap<>();
      found.put("static", marks);
      found.put("property", System.getProperty("probe.mark"));
      found.put("option", System.getProperty("probe.option"));
      found.put(
          "temporary",
          new File(System.getProperty("java.io.tmpdir"), "probe-mark").createNewFile());
      found.put(
          "variables",
          System.getenv("ONE") + "," + variables.apply("TWO") + "," + System.getenv().get("THREE"));
      found.put(
          "child",
          outputOf(new ProcessBuilder("printenv", "ONE").start())
              + outputOf(Runtime.getRuntime().exec("printenv TWO")));
      found.put(
          "comparator", WritableComparator.get(DoubleWritable.class).getClass().getSimpleName());
      found.put(
          "name",
          WritableName.getName(Text.class).equals(Text.class.getName())
              && !isNamed("probe", settings));
      found.put(
          "filesystem",
          FileSystem.get(settings).getConf().getClassByNameOrNull(Probe.class.getName())
              == Probe.class);
      found.put(
          "avro",
          SpecificData.get().getClass(Schema.createFixed(Probe.class.getName(), null, null, 1))
              == Probe.class);
      found.put("library", Primes.nextPrime(8));
      return found;
    }

    private static void leaveMarks() throws IOException {
      marks++;
      System.setProperty("probe.mark", "task");
      WritableComparator.define(DoubleWritable.class, new LongWritable.DecreasingComparator());
      WritableName.addName(Probe.class, "probe");
      Logger.getLogger("probe").error("through log4j");
      LogFactory.getLog("probe").info("through commons-logging");
      LoggerFactory.getLogger("probe").info("through slf4j");
      FileSystem.closeAll();
    }

    private static boolean isNamed(String name, Configuration settings) {
      try {
        return WritableName.getClass(name, settings) != null;
      } catch (IOException unknown) {
        return false;
      }
    }

    private static String outputOf(Process process) throws IOException {
      return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    }
  }

  static final class Gather extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      context.write(new Text("reducer"), new Text(marks++ + "," + System.getenv("ONE")));
    }
  }
}
