package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.hadoop.task.Committers;
import io.kubemapreduce.hadoop.task.JarLoader;
import io.kubemapreduce.runtime.input.Chunk;
import io.kubemapreduce.runtime.input.InputFile;
import io.kubemapreduce.runtime.input.Split;
import io.kubemapreduce.runtime.stage.Stage;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.jspecify.annotations.Nullable;

/**
 * Completes what Hadoop's client has staged into a {@link Bundle}, and describes it as a {@link
 * Stage}.
 */
final class StageMaker {
  private static final Set<String> OWN_SCHEMES = Set.of("file", "s3", "s3a");

  final Bundle bundle;
  final JobConf settings;
  final Stage stage;

  /** The job's own committer, unless the engine commits. */
  final @Nullable OutputCommitter committer;

  private final URLClassLoader loader;
  private int classPathEntries;

  StageMaker(JobID id, Bundle bundle, @Nullable Path driverJar) throws IOException {
    this.bundle = bundle;
    settings = bundle.readSettings(Thread.currentThread().getContextClassLoader());
    settings.set(MRJobConfig.ID, id.toString());
    Unsupported.refuseIn(settings);
    // These two depend on the driver's process, so the tasks get the answers.
    FileSystem.setDefaultUri(settings, FileSystem.getDefaultUri(settings));
    settings.setWorkingDirectory(settings.getWorkingDirectory());
    gatherFiles(driverJar);
    loader = JarLoader.of(Bundle.childrenOf(bundle.classPath()), unpackedJars());
    settings.setClassLoader(loader);
    OutputCommitter own = committerOf(id);
    Optional<String> output = outputForEngine(own);
    committer = output.isPresent() ? null : own;
    settings.setBoolean(Bundle.ENGINE_COMMITS, output.isPresent());
    try (OutputStream out = Files.newOutputStream(bundle.settingsFile())) {
      settings.writeXml(out);
    }
    // Only the engine's commit can choose between two attempts that both finish.
    boolean backsUp =
        output.isPresent()
            && settings.getMapSpeculativeExecution()
            && settings.getReduceSpeculativeExecution();
    stage =
        new Stage(
            settings.getJobName(),
            settings.getNumReduceTasks(),
            Math.max(settings.getMaxMapAttempts(), settings.getMaxReduceAttempts()),
            backsUp,
            output.orElse(null),
            splits());
  }

  /**
   * Frees the disk of a job that has ended, since a driver may run hundreds. The client may still
   * read the settings.
   */
  void discardFiles() throws IOException {
    loader.close();
    Scratch.deleteTree(unpackedJars());
    for (Path entry : Bundle.childrenOf(bundle.directory())) {
      if (!entry.equals(bundle.settingsFile())) {
        Scratch.deleteTree(entry);
      }
    }
  }

  private Path unpackedJars() {
    return bundle.directory().resolveSibling("unpacked");
  }

  private OutputCommitter committerOf(JobID id) throws IOException {
    try {
      return Committers.of(
          settings,
          new TaskAttemptContextImpl(
              settings, new TaskAttemptID(new TaskID(id, TaskType.MAP, 0), 0)));
    } catch (ClassNotFoundException | InterruptedException e) {
      throw new IOException("The job's output format cannot be made", e);
    }
  }

  private Optional<String> outputForEngine(OutputCommitter own) throws IOException {
    String folder = settings.get(FileOutputFormat.OUTDIR);
    if (folder == null || own.getClass().getName().startsWith(NullOutputFormat.class.getName())) {
      return Optional.empty();
    }
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(folder);
    URI uri = path.getFileSystem(settings).makeQualified(path).toUri();
    if (!OWN_SCHEMES.contains(uri.getScheme())) {
      return Optional.empty();
    }
    if (own.getClass() != FileOutputCommitter.class
        && own.getClass() != org.apache.hadoop.mapred.FileOutputCommitter.class) {
      throw new IOException(
          "The output committer "
              + own.getClass().getName()
              + " is not supported for "
              + uri.getScheme()
              + ": paths, which the engine commits by itself.");
    }
    return Optional.of(
        uri.getScheme().equals("file")
            ? uri.getPath()
            : "s3://" + uri.getAuthority() + uri.getPath());
  }

  /**
   * The engine sees only a split's length and hosts. The task reads the split itself, by its
   * number.
   */
  private List<Split> splits() throws IOException {
    List<Split> splits = new ArrayList<>();
    for (TaskSplitMetaInfo split : bundle.readSplits(settings)) {
      long length = Math.max(0, split.getInputDataLength());
      InputFile described =
          new InputFile(Location.parse("/job.split/" + splits.size()), length, List.of());
      splits.add(
          new Split(List.of(new Chunk(described, 0, length)), List.of(split.getLocations())));
    }
    return splits;
  }

  private void gatherFiles(@Nullable Path driverJar) throws IOException {
    Files.createDirectories(bundle.links());
    Files.createDirectories(bundle.classPath());
    for (Path jar :
        Stream.of(bundle.directory().resolve("job.jar"), driverJar)
            .filter(jar -> jar != null && Files.exists(jar))
            .toList()) {
      Files.copy(jar, nextOnClassPath("job.jar"));
    }
    Set<String> onClassPath =
        Stream.of(MRJobConfig.CLASSPATH_FILES, MRJobConfig.CLASSPATH_ARCHIVES)
            .flatMap(setting -> settings.getStringCollection(setting).stream())
            .map(entry -> new org.apache.hadoop.fs.Path(entry).toUri().getPath())
            .collect(Collectors.toSet());
    for (String setting : List.of(MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_ARCHIVES)) {
      for (String entry : settings.getStringCollection(setting)) {
        URI uri = URI.create(entry);
        Path link = link(uri, setting.equals(MRJobConfig.CACHE_ARCHIVES));
        if (onClassPath.contains(uri.getPath())) {
          Files.createSymbolicLink(nextOnClassPath(link.getFileName().toString()), link);
        }
      }
    }
    // On YARN the working directory is on the class path too.

    Files.createSymbolicLink(nextOnClassPath("links"), bundle.links());
  }

  private Path link(URI entry, boolean isArchive) throws IOException {
    String name = Bundle.linkName(entry);
    if (name.contains("/") || name.equals("..")) {
      throw new IOException("The link name " + name + " must be a plain file name.");
    }
    Path link = bundle.links().resolve(name);
    org.apache.hadoop.fs.Path source =
        new org.apache.hadoop.fs.Path(entry.getScheme(), entry.getAuthority(), entry.getPath());
    String fileName = source.getName().toLowerCase(Locale.ROOT);
    if (!isArchive || !fileName.matches(".*\\.(zip|jar|tar|tgz|tar\\.gz)")) {
      fetch(source, link);
      FileUtil.setExecutable(link.toFile(), true);
      return link;
    }
    Path archive = bundle.directory().resolveSibling(fileName);
    fetch(source, archive);
    if (fileName.matches(".*\\.(zip|jar)")) {
      FileUtil.unZip(archive.toFile(), link.toFile());
    } else {
      FileUtil.unTar(archive.toFile(), link.toFile());
    }
    Files.delete(archive);
    return link;
  }

  private void fetch(org.apache.hadoop.fs.Path source, Path target) throws IOException {
    FileUtil.copy(source.getFileSystem(settings), source, target.toFile(), false, settings);
  }

  private Path nextOnClassPath(String name) {
    return bundle
        .classPath()
        .resolve(String.format(Locale.ROOT, "%04d-%s", classPathEntries++, name));
  }
}
