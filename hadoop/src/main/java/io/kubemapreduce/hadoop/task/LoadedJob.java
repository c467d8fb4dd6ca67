package io.kubemapreduce.hadoop.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.hadoop.fs.Home;
import io.kubemapreduce.hadoop.isolation.ClassOrder;
import io.kubemapreduce.hadoop.isolation.HadoopStatics;
import io.kubemapreduce.hadoop.isolation.JobClassPath;
import io.kubemapreduce.hadoop.isolation.JobLoader;
import io.kubemapreduce.hadoop.isolation.TaskProcess;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.java.UserCode;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.runner.hadoop.Bundles;
import io.kubemapreduce.runtime.runner.hadoop.CacheLinks;
import io.kubemapreduce.runtime.runner.hadoop.Plugin;
import io.kubemapreduce.runtime.runner.hadoop.TaskProperties;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;

/** One job in one copy of Hadoop. It starts each attempt as YARN would, in all but a new JVM. */
public final class LoadedJob implements Plugin.Loaded {
  private final Bundle bundle;
  private final HadoopStatics statics;
  private final JobConf job;
  private final List<TaskSplitMetaInfo> splits;
  private final JobClassPath classPath;

  public LoadedJob(Bundle bundle, HadoopStatics statics) throws IOException {
    this.bundle = bundle;
    this.statics = statics;
    job = bundle.readSettings(requireNonNull(getClass().getClassLoader()));
    splits = List.of(bundle.readSplits(job));
    statics.reset();
    localise(MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_LOCALFILES);
    localise(MRJobConfig.CACHE_ARCHIVES, MRJobConfig.CACHE_LOCALARCHIVES);
    classPath = new JobClassPath(Bundles.childrenOf(bundle.classPath()), ClassOrder.ofTasks(job));
  }

  @Override
  public Program open(AttemptId attempt, Scratch scratch, Consumer<Closeable> atEnd)
      throws IOException {
    atEnd.accept(statics::reset);
    ChildSettings child = new ChildSettings(job, attempt.task().isMap());
    Path temporary = Files.createDirectory(scratch.newPath("tmp"));
    Map<String, String> properties = child.properties();
    properties.put(Home.DEFAULT_FILE_SYSTEM, FileSystem.getDefaultUri(job).toString());
    atEnd.accept(TaskProperties.enter(properties, temporary));
    TaskProcess process = newProcess(child, temporary, scratch);
    JobLoader loader = new JobLoader(classPath, process);
    JobConf settings = new JobConf(job);
    settings.setClassLoader(loader);
    new UserCode(loader, Optional::empty)
        .run(
            () -> {
              atEnd.accept(loader.registerJdbcDrivers());
              addCodecs(settings);
            });
    atEnd.accept(process);
    org.apache.hadoop.fs.Path home = job.getWorkingDirectory();
    Home.set(home);
    home.getFileSystem(settings).setWorkingDirectory(home);
    return new HadoopProgram(bundle, splits, settings, process);
  }

  @Override
  public void close() throws IOException {
    classPath.close();
  }

  /**
   * Streaming's commands get a working directory of their own. A Java task's must stay in the
   * JVM's, where it may have put files for them.
   */
  private TaskProcess newProcess(ChildSettings child, Path temporary, Scratch scratch)
      throws IOException {
    Map<String, String> variables = child.variables();
    File directory = null;
    if (child.isStreaming()) {
      directory = Files.createDirectory(scratch.newPath("work")).toFile();
      CacheLinks.inOwn(directory.toPath(), bundle.directory());
      if (!new File(directory, "tmp").exists()) {
        Files.createSymbolicLink(directory.toPath().resolve("tmp"), temporary); // As on YARN.
      }
      variables.put("PWD", directory.getPath());
    }
    return new TaskProcess(variables, temporary, directory);
  }

  /** Hadoop looks for the codecs that jars offer only once, and so would miss the job's. */
  private static void addCodecs(JobConf settings) {
    List<String> codecs = new ArrayList<>();
    ServiceLoader.load(CompressionCodec.class, settings.getClassLoader()).stream()
        .map(ServiceLoader.Provider::type)
        .filter(type -> type.getClassLoader() instanceof JobLoader)
        .forEach(type -> codecs.add(type.getName()));
    if (!codecs.isEmpty()) {
      codecs.addAll(
          settings.getTrimmedStringCollection(CommonConfigurationKeys.IO_COMPRESSION_CODECS_KEY));
      settings.set(CommonConfigurationKeys.IO_COMPRESSION_CODECS_KEY, String.join(",", codecs));
    }
  }

  /** Points the settings at the bundle's copies of the distributed cache. */
  private void localise(String sources, String copies) {
    List<String> reachable = new ArrayList<>();
    List<String> local = new ArrayList<>();
    for (String source : job.getStringCollection(sources)) {
      URI entry = URI.create(source);
      Path copy = bundle.links().resolve(Bundle.linkName(entry));
      reachable.add(
          requireNonNullElse(entry.getScheme(), FileSystem.getDefaultUri(job).getScheme())
                  .equals("file")
              ? copy.toUri() + (entry.getFragment() == null ? "" : "#" + entry.getRawFragment())
              : source);
      local.add(copy.toString());
    }
    if (!local.isEmpty()) {
      job.set(sources, String.join(",", reachable));
      job.set(copies, String.join(",", local));
    }
  }
}
