package io.kubemapreduce.hadoop.client;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.mapred.JobConf;

/**
 * Refuses, by name, the settings that would change a job's result and that the engine does not
 * follow.
 */
final class Unsupported {
  /** Each setting, with the values that mean nothing. */
  private static final Map<String, String> HARMLESS =
      Map.ofEntries(
          Map.entry("mapreduce.map.skip.maxrecords", "0"),
          Map.entry("mapreduce.reduce.skip.maxgroups", "0"),
          Map.entry("mapreduce.map.failures.maxpercent", "0"),
          Map.entry("mapreduce.reduce.failures.maxpercent", "0"),
          Map.entry("mapreduce.job.map.output.collector.class", ".*\\.MapTask\\$MapOutputBuffer"),
          Map.entry(
              "mapreduce.job.reduce.shuffle.consumer.plugin.class", ".*\\.task\\.reduce\\.Shuffle"),
          Map.entry("mapreduce.job.user.classpath.first", "false"),
          Map.entry("mapreduce.job.classloader", "false"),
          Map.entry("mapreduce.map.env", ""),
          Map.entry("mapreduce.reduce.env", ""),
          Map.entry("mapred.child.env", ""),
          Map.entry("mapreduce.map.java.opts", "(?!.*-D).*"),
          Map.entry("mapreduce.reduce.java.opts", "(?!.*-D).*"),
          Map.entry("mapred.child.java.opts", "(?!.*-D).*"),
          Map.entry("mapreduce.job.encrypted-intermediate-data", "false"));

  /** What {@code spec.storage} decides, for all buckets or for one. */
  private static final String STORAGE =
      "^fs\\.s3a\\.(bucket\\..+\\.)?(endpoint|access\\.key|secret\\.key|assumed\\.role\\.arn|encryption\\.algorithm|server-side-encryption-algorithm)$";

  private Unsupported() {}

  static void refuseIn(JobConf settings) throws IOException {
    for (Map.Entry<String, String> setting : new TreeMap<>(HARMLESS).entrySet()) {
      String value = settings.getTrimmed(setting.getKey());
      if (value != null && !value.matches(setting.getValue())) {
        throw refusal(setting.getKey());
      }
    }
    for (String name : new TreeSet<>(settings.getValByRegex(STORAGE).keySet())) {
      if (!settings.getTrimmed(name, "").isEmpty()) {
        throw refusal(name);
      }
    }
  }

  private static IOException refusal(String name) {
    return new IOException("The setting " + name + " is not supported; see docs/hadoop.md.");
  }
}
