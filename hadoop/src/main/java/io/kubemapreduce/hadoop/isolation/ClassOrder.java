package io.kubemapreduce.hadoop.isolation;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.hadoop.util.StringUtils;

/**
 * What becomes of the classes in Hadoop's jars, by name.
 *
 * @param isShared whether a {@link JobLoader} takes the class from its parent, static fields and
 *     all
 * @param isJobFirst whether the job's own version of any other class, or of a resource, wins
 */
public record ClassOrder(Predicate<String> isShared, Predicate<String> isJobFirst) {
  /** It is here for the engine's sake, and must not hide a job's own. */
  private static final Predicate<String> IS_ASM = name -> name.startsWith("org.objectweb.asm.");

  /** As under {@code hadoop jar}. */
  public static final ClassOrder DRIVER = new ClassOrder(IS_ASM.negate(), IS_ASM);

  private static final Pattern CORE =
      Pattern.compile("org\\.apache\\.hadoop\\.|org\\.slf4j\\.|io\\.kubemapreduce\\.");

  /**
   * The parts of Hadoop that keep a task's state in static fields, start its commands, load its
   * classes by name, or take Avro's types. The rest reaches them only by name.
   */
  private static final Pattern PER_TASK =
      Pattern.compile(
          "org\\.apache\\.hadoop\\.(streaming\\.|mapred(uce)?\\.(lib\\.)?(aggregate|db|join)\\.|io\\.serializer\\.avro\\.|fs\\.AvroFSInput)");

  /**
   * Returns the order for a job's tasks. They share only Hadoop's core, and none of its libraries.
   */
  public static ClassOrder ofTasks(Configuration settings) {
    boolean isAlwaysFirst = replacesHadoop(settings);
    Predicate<String> isJobFirst = name -> isAlwaysFirst;
    if (settings.getBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false)) {
      String given = settings.getTrimmed(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES, "");
      List<String> system =
          List.of(
              StringUtils.getTrimmedStrings(
                  given.isEmpty() ? ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT : given));
      isJobFirst = name -> !ApplicationClassLoader.isSystemClass(name, system);
    }
    return new ClassOrder(ClassOrder::isCore, isJobFirst.or(IS_ASM));
  }

  /** Whether the job's classes come before even those of Hadoop's core. */
  static boolean replacesHadoop(Configuration settings) {
    return settings.getBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, false)
        && !settings.getBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false);
  }

  static boolean isCore(String name) {
    return CORE.matcher(name).lookingAt() && !PER_TASK.matcher(name).lookingAt();
  }
}
