package io.kubemapreduce.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.hadoop.client.EngineProvider;
import io.kubemapreduce.hadoop.client.Tracker;
import io.kubemapreduce.hadoop.fs.Home;
import io.kubemapreduce.hadoop.fs.StoreFileSystem;
import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.hadoop.task.HadoopProgram;
import io.kubemapreduce.hadoop.task.JarLoader;
import io.kubemapreduce.runtime.stage.Guest;
import io.kubemapreduce.runtime.stage.StageRunner;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.task.FatalException;
import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ShutdownHookManager;

/** Runs a Hadoop program's driver, or loads one of its jobs for a worker. */
public final class HadoopGuest implements Guest {
  private static final String STREAMING = "org.apache.hadoop.streaming.HadoopStreaming";

  public HadoopGuest() {
    System.setProperty("org.slf4j.simpleLogger.log.org.apache.hadoop.mapreduce.Job", "info");
    System.setProperty(
        "org.slf4j.simpleLogger.log.org.apache.hadoop.util.NativeCodeLoader", "error");
    System.setProperty("org.slf4j.simpleLogger.log.org.apache.hadoop.metrics2", "error");
    System.setProperty("kmr.defaultFileSystem", "file:///");
    Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
    // A pod's user has no name, and Hadoop's own login insists on one.
    String user =
        requireNonNullElse(
            System.getenv("HADOOP_USER_NAME"), System.getProperty("user.name").replace("?", "kmr"));
    System.setProperty("user.name", user);
    UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser(user));
  }

  @Override
  public void drive(Launch launch, Stores stores, StageRunner runner) throws Exception {
    StoreFileSystem.use(stores);
    goHome(
        new org.apache.hadoop.fs.Path(
            requireNonNullElse(launch.home(), "file:" + Path.of("").toAbsolutePath())));
    Scratch scratch = new Scratch(Path.of(System.getProperty("java.io.tmpdir")), "kmr-driver");
    ShutdownHookManager.get()
        .addShutdownHook(() -> FileUtil.fullyDelete(scratch.directory().toFile()), 0);
    Path jar = launch.jar();
    ClassLoader loader =
        JarLoader.of(jar == null ? List.of() : List.of(jar), scratch.newPath("jar"));
    Thread.currentThread().setContextClassLoader(loader);
    Tracker tracker = new Tracker(runner, scratch, jar);
    EngineProvider.use(tracker);
    URL streamingJar = Class.forName(STREAMING).getProtectionDomain().getCodeSource().getLocation();
    System.setProperty("kmr.streamingJar", Path.of(streamingJar.toURI()).toString());
    try {
      mainOf(launch, loader).invoke(null, (Object) launch.arguments().toArray(String[]::new));
    } catch (InvocationTargetException e) {
      Throwable cause = requireNonNull(e.getCause());
      cause.printStackTrace();
      throw new FatalException("The program's main method threw " + cause + ".", cause);
    }
    tracker.awaitAll();
  }

  @Override
  public Loaded load(Path bundle, Stores stores) throws IOException {
    StoreFileSystem.use(stores);
    return new HadoopProgram(new Bundle(bundle));
  }

  private static void goHome(org.apache.hadoop.fs.Path home) throws IOException {
    Configuration settings = new Configuration();
    Home.set(home, settings);
    System.setProperty("kmr.defaultFileSystem", home.getFileSystem(settings).getUri().toString());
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
