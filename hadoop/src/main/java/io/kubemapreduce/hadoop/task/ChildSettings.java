package io.kubemapreduce.hadoop.task;

import java.io.File;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.util.Apps;

/** What a job asks of the JVM that YARN would start for a map or for a reduce. */
public record ChildSettings(JobConf job, boolean isMap) {
  public String environmentSetting() {
    return isMap ? MRJobConfig.MAP_ENV : MRJobConfig.REDUCE_ENV;
  }

  public String optionsSetting() {
    String own = isMap ? MRJobConfig.MAP_JAVA_OPTS : MRJobConfig.REDUCE_JAVA_OPTS;
    return job.get(own) == null ? "mapred.child.java.opts" : own;
  }

  /** Returns the variables that are added to the environment. */
  public Map<String, String> variables() {
    Map<String, String> variables = new TreeMap<>();
    Apps.setEnvFromInputProperty(
        variables, MRJobConfig.MAPRED_ADMIN_USER_ENV, "", job, File.pathSeparator);
    Apps.setEnvFromInputProperty(
        variables, environmentSetting(), job.get("mapred.child.env"), job, File.pathSeparator);
    return variables;
  }

  /** Returns the system properties that the JVM's options set. */
  public Map<String, String> properties() {
    Map<String, String> properties = new TreeMap<>();
    StringTokenizer options = new StringTokenizer(job.get(optionsSetting(), ""));
    for (String option :
        options.setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher()).getTokenList()) {
      if (option.startsWith("-D")) {
        String[] parts = option.substring(2).split("=", 2);
        properties.put(parts[0], parts.length == 1 ? "" : parts[1]);
      }
    }
    return properties;
  }

  /** Whether the tasks' work is done by Hadoop Streaming's commands, and not in the JVM. */
  public boolean isStreaming() {
    return job.get("stream.map.input.writer.class") != null;
  }
}
