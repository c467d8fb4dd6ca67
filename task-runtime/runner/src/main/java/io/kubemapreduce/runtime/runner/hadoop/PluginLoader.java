package io.kubemapreduce.runtime.runner.hadoop;

import com.google.common.base.Suppliers;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Loads Hadoop, for the jobs that need it. It and their jars see the JDK and our classes, but none
 * of our libraries.
 */
public final class PluginLoader extends URLClassLoader {
  /** Names the directory of the jars. */
  public static final String LIBRARY_PROPERTY = "kmr.hadoopLibrary";

  private static final String OWN_PREFIX = "io.kubemapreduce.";
  private static final String PLUGIN_PREFIX = OWN_PREFIX + "hadoop.";
  private static final Supplier<Plugin> HADOOP = Suppliers.memoize(() -> newHadoop(List.of()));

  private PluginLoader() {
    super("hadoop", new URL[0], ClassLoader.getPlatformClassLoader());
  }

  /** Returns the driver's copy of Hadoop. */
  public static Plugin hadoop() {
    return HADOOP.get();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    boolean isShared =
        Stream.of("api.", "crds.", "runtime.")
            .anyMatch(module -> name.startsWith(OWN_PREFIX + module));
    return isShared
        ? Plugin.class.getClassLoader().loadClass(name)
        : super.loadClass(name, resolve);
  }

  /** Loads one more copy of Hadoop, given the jars that come before its own. */
  static Plugin newHadoop(List<Path> ahead) {
    Path library = Path.of(System.getProperty(LIBRARY_PROPERTY, "/opt/kmr/hadoop"));
    PluginLoader loader = new PluginLoader();
    try (Stream<Path> jars = Files.list(library)) {
      for (Path jar : Stream.concat(ahead.stream(), jars.sorted()).toList()) {
        loader.addURL(jar.toUri().toURL());
      }
      Plugin plugin =
          loader
              .loadClass(PLUGIN_PREFIX + "HadoopPlugin")
              .asSubclass(Plugin.class)
              .getConstructor()
              .newInstance();
      TaskProperties.install();
      return plugin;
    } catch (IOException | ReflectiveOperationException e) {
      throw new FatalException(
          "Hadoop cannot be loaded from " + library + ": " + Causes.describe(e) + ".", e);
    }
  }
}
