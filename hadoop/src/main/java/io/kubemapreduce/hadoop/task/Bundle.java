package io.kubemapreduce.hadoop.task;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.runtime.runner.hadoop.Bundles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;

/**
 * The directory that carries a job from its driver to its tasks.
 *
 * <pre>
 * job.xml, job.split, job.splitmetainfo   as Hadoop's client wrote them
 * classpath/                              the job's jars, in the order of their names
 * replacements.jar                        the job's classes that come before Hadoop's core, if any
 * links/                                  the distributed cache, with archives unpacked, by link name
 * </pre>
 */
public record Bundle(Path directory) {
  /**
   * In the settings: whether the engine commits the output folder, in place of the job's committer.
   */
  public static final String ENGINE_COMMITS = "kmr.engine.commits";

  public Path settingsFile() {
    return directory.resolve("job.xml");
  }

  public Path splitsFile() {
    return directory.resolve("job.split");
  }

  public Path jobJar() {
    return directory.resolve("job.jar");
  }

  public Path classPath() {
    return directory.resolve("classpath");
  }

  public Path links() {
    return directory.resolve(Bundles.LINKS);
  }

  public JobConf readSettings(ClassLoader loader) {
    JobConf settings = new JobConf(local(settingsFile()));
    settings.setClassLoader(loader);
    return settings;
  }

  public TaskSplitMetaInfo[] readSplits(JobConf settings) throws IOException {
    return SplitMetaInfoReader.readSplitMetaInfo(
        JobID.forName(settings.get(MRJobConfig.ID)),
        FileSystem.getLocal(settings),
        settings,
        local(directory));
  }

  /** Returns a split, of either API. */
  public <T> T readSplit(TaskSplitMetaInfo split, Class<T> type, JobConf settings)
      throws IOException, ClassNotFoundException {
    try (FSDataInputStream in = FileSystem.getLocal(settings).open(local(splitsFile()))) {
      in.seek(split.getStartOffset());
      Deserializer<? extends T> deserializer =
          new SerializationFactory(settings)
              .getDeserializer(
                  settings
                      .getClassByName(org.apache.hadoop.io.Text.readString(in))
                      .asSubclass(type));
      deserializer.open(in);
      return deserializer.deserialize(null);
    }
  }

  /** Returns the name under which the tasks find an entry of the distributed cache. */
  public static String linkName(URI entry) {
    return requireNonNullElse(
        entry.getFragment(), new org.apache.hadoop.fs.Path(entry.getPath()).getName());
  }

  public static org.apache.hadoop.fs.Path local(Path path) {
    return new org.apache.hadoop.fs.Path(path.toUri());
  }
}
