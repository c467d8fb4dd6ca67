package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.fs.InputResults;
import io.kubemapreduce.hadoop.isolation.ClassOrder;
import io.kubemapreduce.hadoop.isolation.JobClassPath;
import io.kubemapreduce.hadoop.isolation.JobJars;
import io.kubemapreduce.hadoop.isolation.JobLoader;
import io.kubemapreduce.hadoop.isolation.ProcessView;
import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.runner.hadoop.Bundles;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.jspecify.annotations.Nullable;

/**
 * Completes what Hadoop's client has staged into a {@link Bundle}, and describes it to the
 * coordinator.
 */
final class HadoopSubmission {
  final Bundle bundle;
  final JobConf settings;
  final DriverApi.Submission request;

  final JobCommit commit;

  /** Whether its program's name is a fingerprint, by which the coordinator knows it again. */
  final boolean isReusable;

  private final JobClassPath classPath;
  private int classPathEntries;

  /**
   * Takes whether the driver may be started again, without which nothing is ever reused, and the
   * outputs that it has made.
   */
  HadoopSubmission(
      JobID id, Bundle bundle, @Nullable Path driverJar, boolean mayRestart, Set<Location> finished)
      throws IOException {
    this.bundle = bundle;
    settings = bundle.readSettings(Thread.currentThread().getContextClassLoader());
    settings.set(MRJobConfig.ID, id.toString());
    Unsupported.refuseIn(settings);
    // These two depend on the driver's process, so the tasks get the answers.
    FileSystem.setDefaultUri(settings, FileSystem.getDefaultUri(settings));
    settings.setWorkingDirectory(settings.getWorkingDirectory());
    gatherFiles(driverJar);
    InputResults.pin(settings, finished);
    List<Path> jars = Bundles.childrenOf(bundle.classPath());
    JobJars.packReplacements(jars, settings, bundle.directory().resolve(Bundles.REPLACEMENTS));
    classPath = new JobClassPath(jars, ClassOrder.ofTasks(settings));
    commit = new JobCommit(id, settings, new JobLoader(classPath, new ProcessView() {}));
    String output = commit.engineOutput();
    settings.setBoolean(Bundle.ENGINE_COMMITS, output != null);
    try (OutputStream out = Files.newOutputStream(bundle.settingsFile())) {
      settings.writeXml(out);
    }
    // Only the engine's commit can choose between two attempts that both finish.
    boolean backsUp =
        output != null
            && settings.getMapSpeculativeExecution()
            && settings.getReduceSpeculativeExecution();
    // A committer of the program's own may not bear running twice on one output.
    Optional<String> fingerprint =
        mayRestart && commit.isEnginesAlone() ? fingerprint() : Optional.empty();
    isReusable = fingerprint.isPresent();
    request =
        new DriverApi.Submission(
            settings.getJobName(),
            fingerprint.orElseGet(() -> UUID.randomUUID().toString()),
            splits(),
            settings.getNumReduceTasks(),
            Math.max(settings.getMaxMapAttempts(), settings.getMaxReduceAttempts()),
            backsUp,
            output == null ? null : Location.parse(output));
  }

  /**
   * Frees the disk of a job that has ended, since a driver may run hundreds. The client may still
   * read the settings.
   */
  void discardFiles() throws IOException {
    classPath.close();
    Scratch.deleteTree(unpackedJars());
    for (Path entry : Bundles.childrenOf(bundle.directory())) {
      if (!entry.equals(bundle.settingsFile())) {
        Scratch.deleteTree(entry);
      }
    }
  }

  private Optional<String> fingerprint() throws IOException {
    JobConf ofTasks = new JobConf(settings);
    ofTasks.setClassLoader(new JobLoader(classPath, new ProcessView() {}));
    return Fingerprint.of(bundle, ofTasks);
  }

  private Path unpackedJars() {
    return bundle.directory().resolveSibling("unpacked");
  }

  /**
   * The engine sees only a split's length and hosts. The task reads the split itself, by its
   * number.
   */
  private List<Split> splits() throws IOException {
    List<Split> splits = new ArrayList<>();
    for (TaskSplitMetaInfo split : bundle.readSplits(settings)) {
      splits.add(
          Split.opaque(Math.max(0, split.getInputDataLength()), List.of(split.getLocations())));
    }
    return splits;
  }

  private void gatherFiles(@Nullable Path driverJar) throws IOException {
    Files.createDirectories(bundle.links());
    Files.createDirectories(bundle.classPath());
    Path jobJar = bundle.jobJar();
    if (Files.exists(jobJar)) {
      addToClassPath(jobJar);
    }
    if (driverJar != null && !(Files.exists(jobJar) && Files.mismatch(jobJar, driverJar) < 0)) {
      addToClassPath(
          Files.copy(driverJar, Files.createDirectories(unpackedJars()).resolve("driver.jar")));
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
          addToClassPath(link);
        }
      }
    }
    // On YARN the working directory is on the class path too.
    addToClassPath(bundle.links());
  }

  private Path link(URI entry, boolean isArchive) throws IOException {
    String name = Bundle.linkName(entry);
    if (name.contains("/") || name.equals("..")) {
      throw new IOException("The link name " + name + " must be a plain file name.");
    }
    Path link = bundle.links().resolve(name);
    org.apache.hadoop.fs.Path source = JobPaths.sourceOf(entry);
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

  private void addToClassPath(Path entry) throws IOException {
    List<Path> targets =
        JobJars.isJar(entry)
            ? JobJars.withNested(entry, unpackedJars().resolve(Integer.toString(classPathEntries)))
            : List.of(entry);
    for (Path target : targets) {
      String name = String.format(Locale.ROOT, "%04d-%s", classPathEntries++, target.getFileName());
      Files.createSymbolicLink(bundle.classPath().resolve(name), target);
    }
  }
}
