package io.kubemapreduce.hadooptests.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ExitUtil;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Runs many Hadoop programs in one JVM, and writes how each ended to {@code NAME.end}. */
public final class Batch {
  private Batch() {}

  /**
   * Takes a file with a line for each program: its name, class and arguments, with NUL between
   * them.
   */
  public static void main(String[] args) throws IOException {
    ExitUtil.disableSystemExit();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      String[] words = line.split("\0");
      System.err.println("Running " + words[0]);
      Thread.currentThread().setContextClassLoader(loader);
      Files.writeString(
          Path.of(words[0] + ".end"), run(words[1], Arrays.copyOfRange(words, 2, words.length)));
    }
  }

  private static String run(String className, String[] arguments) {
    try {
      Class<?> type = Class.forName(className);
      if (Tool.class.isAssignableFrom(type)) {
        // Hadoop's local runner would turn YARN's default of 2 into this.
        Configuration settings = new Configuration();
        settings.setInt("mapreduce.job.maps", 1);
        return "exit "
            + ToolRunner.run(settings, (Tool) ReflectionUtils.newInstance(type, null), arguments);
      }
      type.getMethod("main", String[].class).invoke(null, (Object) arguments);
      return "exit 0";
    } catch (Exception e) {
      if (e.getCause() instanceof ExitUtil.ExitException exit) {
        return "exit " + exit.status;
      }
      e.printStackTrace();
      return e.toString();
    }
  }
}
