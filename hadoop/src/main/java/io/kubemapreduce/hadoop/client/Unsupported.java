package io.kubemapreduce.hadoop.client;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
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
          Map.entry("fs.s3a.endpoint", ""),
          Map.entry("fs.s3a.access.key", ""),
          Map.entry("fs.s3a.encryption.algorithm", ""),
          Map.entry("fs.s3a.server-side-encryption-algorithm", ""));

  private Unsupported() {}

  static void refuseIn(JobConf settings) throws IOException {
    for (Map.Entry<String, String> setting : new TreeMap<>(HARMLESS).entrySet()) {
      String value = settings.getTrimmed(setting.getKey());
      if (value != null && !value.matches(setting.getValue())) {
        throw new IOException(
            "The setting " + setting.getKey() + " is not supported; see docs/hadoop.md.");
      }
    }
  }
}
