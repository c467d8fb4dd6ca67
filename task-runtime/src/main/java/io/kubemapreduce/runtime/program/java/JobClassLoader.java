package io.kubemapreduce.runtime.program.java;

import io.kubemapreduce.api.Job;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/** Loads a job's jars. They see the JDK and the API, so their libraries cannot clash with ours. */
final class JobClassLoader extends URLClassLoader {
  private static final String API_PREFIX = Job.class.getPackageName() + ".";

  JobClassLoader(List<Path> jars) throws IOException {
    super("job", new URL[0], ClassLoader.getPlatformClassLoader());
    for (Path jar : jars) {
      addURL(jar.toUri().toURL());
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return name.startsWith(API_PREFIX)
        ? Job.class.getClassLoader().loadClass(name)
        : super.loadClass(name, resolve);
  }

  /** Finds the constructor of a job's class, without running any of its code. */
  Constructor<? extends Job> jobConstructor(String className) {
    try {
      Class<?> type = loadClass(className);
      if (!Job.class.isAssignableFrom(type)) {
        throw new FatalException(
            "The class " + className + " does not implement " + Job.class.getName() + ".");
      }
      Constructor<? extends Job> constructor = type.asSubclass(Job.class).getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor;
    } catch (ClassNotFoundException e) {
      throw new FatalException(
          "The class "
              + className
              + " was not found; check spec.java.class, and that spec.java.jars lists its jar.",
          e);
    } catch (NoSuchMethodException e) {
      throw new FatalException(
          "The class " + className + " needs a constructor with no arguments.", e);
    } catch (LinkageError e) {
      throw new FatalException("The class " + className + " cannot be loaded: " + e + ".", e);
    }
  }
}
