package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.task.ChildSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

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
          Map.entry("mapreduce.job.encrypted-intermediate-data", "false"));

  /** What {@code spec.storage} decides, for all buckets or for one. */
  private static final String STORAGE =
      "^fs\\.s3a\\.(bucket\\..+\\.)?(endpoint|access\\.key|secret\\.key|assumed\\.role\\.arn|encryption\\.algorithm|server-side-encryption-algorithm)$";

  /** The variables that a JVM reads as it starts. */
  private static final String JVM_VARIABLES =
      "TZ|LANG|LC_.*|LD_PRELOAD|JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|JDK_JAVA_OPTIONS";

  /** Likewise its properties, but for those that tasks follow or that cannot change a result. */
  private static final String JVM_PROPERTIES =
      "(?!java\\.(library\\.path|io\\.tmpdir|net\\.preferIPv4Stack|security\\.egd|awt\\.headless)$)(java|javax|jdk|sun|user|file|line)\\..*";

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
    for (boolean isMap : List.of(true, false)) {
      ChildSettings child = new ChildSettings(settings, isMap);
      refuseAtStart(
          child.optionsSetting(), child.properties(), JVM_PROPERTIES, System::getProperty);
      if (!child.isStreaming()) {
        refuseAtStart(child.environmentSetting(), child.variables(), JVM_VARIABLES, System::getenv);
      }
    }
  }

  /** Tasks join a JVM that is running, so what it has read must already be as they ask. */
  private static void refuseAtStart(
      String setting,
      Map<String, String> asked,
      String names,
      Function<String, @Nullable String> present)
      throws IOException {
    for (Map.Entry<String, String> entry : asked.entrySet()) {
      if (entry.getKey().matches(names)
          && !entry.getValue().equals(present.apply(entry.getKey()))) {
        throw new IOException(
            "The setting %s cannot change %s, which Java reads as it starts; set that for the whole job, as docs/hadoop.md shows."
                .formatted(setting, entry.getKey()));
      }
    }
  }

  private static IOException refusal(String name) {
    return new IOException("The setting " + name + " is not supported; see docs/hadoop.md.");
  }
}
