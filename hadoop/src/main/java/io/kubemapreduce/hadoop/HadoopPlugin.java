package io.kubemapreduce.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.hadoop.client.DriverView;
import io.kubemapreduce.hadoop.client.EngineProvider;
import io.kubemapreduce.hadoop.client.Tracker;
import io.kubemapreduce.hadoop.fs.Home;
import io.kubemapreduce.hadoop.fs.StoreFileSystem;
import io.kubemapreduce.hadoop.isolation.ClassOrder;
import io.kubemapreduce.hadoop.isolation.HadoopStatics;
import io.kubemapreduce.hadoop.isolation.JobClassPath;
import io.kubemapreduce.hadoop.isolation.JobJars;
import io.kubemapreduce.hadoop.isolation.JobLoader;
import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.hadoop.task.LoadedJob;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.runner.hadoop.Plugin;
import io.kubemapreduce.runtime.runner.hadoop.SubmissionRunner;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarFile;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** Runs a Hadoop program's driver, or loads one of its jobs for a worker. */
public final class HadoopPlugin implements Plugin {
  private static final String STREAMING = "org.apache.hadoop.streaming.HadoopStreaming";
  private static final String LOG = "org.slf4j.simpleLogger.";

  private @Nullable HadoopStatics statics;

  public HadoopPlugin() {
    if (System.getProperty(Home.DEFAULT_FILE_SYSTEM) == null) {
      System.setProperty(Home.DEFAULT_FILE_SYSTEM, "file:///");
      setLogLevels();
    }
    Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
    // A pod's user has no name, and Hadoop's own login insists on one.
    String user =
        requireNonNullElse(
            System.getenv("HADOOP_USER_NAME"), System.getProperty("user.name").replace("?", "kmr"));
    System.setProperty("user.name", user);
    UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser(user));
  }

  @Override
  public void drive(Launch launch, Stores stores, SubmissionRunner runner) throws Exception {
    StoreFileSystem.use(stores);
    // No file system is made yet, since each keeps the settings and class loader of its first user.
    org.apache.hadoop.fs.Path home =
        new org.apache.hadoop.fs.Path(
            requireNonNullElse(launch.home(), "file:" + Path.of("").toAbsolutePath()));
    Home.set(home);
    System.setProperty(
        Home.DEFAULT_FILE_SYSTEM,
        home.toUri().getScheme() + "://" + requireNonNullElse(home.toUri().getAuthority(), "/"));
    Scratch scratch = new Scratch(Path.of(System.getProperty("java.io.tmpdir")), "kmr-driver");
    ShutdownHookManager.get()
        .addShutdownHook(() -> FileUtil.fullyDelete(scratch.directory().toFile()), 0);
    Path jar = launch.jar();
    Tracker tracker = new Tracker(runner, scratch, jar);
    EngineProvider.use(tracker);
    DriverView process = new DriverView(tracker);
    List<Path> jars = jar == null ? List.of() : JobJars.withNested(jar, scratch.newPath("jar"));
    ClassLoader loader = new JobLoader(new JobClassPath(jars, ClassOrder.DRIVER), process);
    Thread.currentThread().setContextClassLoader(loader);
    URL streamingJar = Class.forName(STREAMING).getProtectionDomain().getCodeSource().getLocation();
    System.setProperty("kmr.streamingJar", Path.of(streamingJar.toURI()).toString());
    try {
      mainOf(launch, loader).invoke(null, (Object) launch.arguments().toArray(String[]::new));
    } catch (InvocationTargetException e) {
      Throwable cause = requireNonNull(e.getCause());
      cause.printStackTrace();
      throw new FatalException("The program's main method threw " + cause + ".", cause);
    }
    process.awaitEnd(loader);
  }

  @Override
  public Loaded load(Path bundle, Stores stores) throws IOException {
    StoreFileSystem.use(stores);
    Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
    if (statics == null) {
      statics = new HadoopStatics();
    }
    return new LoadedJob(new Bundle(bundle), statics);
  }

  /**
   * The program logs as much as under Hadoop. The engine and Hadoop keep the level that was set.
   */
  private static void setLogLevels() {
    String level = System.getProperty(LOG + "defaultLogLevel", "info");
    for (String part : List.of("org.apache.hadoop", "io.kubemapreduce.runtime")) {
      System.getProperties().putIfAbsent(LOG + "log." + part, level);
    }
    if (level.equals("warn")) {
      System.setProperty(LOG + "defaultLogLevel", "info");
    }
    System.setProperty(LOG + "log.org.apache.hadoop.mapreduce.Job", "info");
    System.setProperty(LOG + "log.org.apache.hadoop.util.NativeCodeLoader", "error");
    System.setProperty(LOG + "log.org.apache.hadoop.metrics2", "error");
  }

  private static Method mainOf(Launch launch, ClassLoader loader) throws IOException {
    String name = launch.jar() == null ? STREAMING : launch.mainClass();
    if (name == null) {
      try (JarFile jar = new JarFile(requireNonNull(launch.jar()).toFile())) {
        name =
            Optional.ofNullable(jar.getManifest())
                .map(manifest -> manifest.getMainAttributes().getValue("Main-Class"))
                .orElseThrow(
                    () ->
                        new FatalException(
                            "The jar's manifest names no main class, so the job must."));
      }
    }
    try {
      Method main =
          Class.forName(name.replace('/', '.'), true, loader).getMethod("main", String[].class);
      main.setAccessible(true);
      return main;
    } catch (ReflectiveOperationException e) {
      throw new FatalException("The jar has no class " + name + " with a main method.", e);
    }
  }
}
