package io.kubemapreduce.hadoop.isolation;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.sql.Driver;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One set of a job's classes, with static fields of its own. It opens no file, so it needs no
 * closing. It is a {@link URLClassLoader} because programs expect that of {@code hadoop jar}.
 */
public final class JobLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final JobClassPath classPath;
  private final ProcessView process;

  public JobLoader(JobClassPath classPath, ProcessView process) {
    super("job", classPath.urls(), JobLoader.class.getClassLoader());
    this.classPath = classPath;
    this.process = process;
  }

  public ProcessView process() {
    return process;
  }

  /** Registers the job's JDBC drivers, until the result is closed. */
  public Closeable registerJdbcDrivers() {
    if (getResource("META-INF/services/" + Driver.class.getName()) == null) {
      return () -> {};
    }
    try {
      return (Closeable) loadClass(JdbcDrivers.class.getName()).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the job's JDBC drivers cannot be loaded", e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      Optional<JobClassPath.ClassFile> own = classPath.classFile(name);
      return own.isPresent() ? define(name, own.get()) : getParent().loadClass(name);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    return classPath.resource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return Collections.enumeration(classPath.resources(name));
  }

  /** YARN puts a task's working directory on its library path. */
  @Override
  protected @Nullable String findLibrary(String name) {
    return Stream.of(
            process.environment().get("LD_LIBRARY_PATH"),
            ".",
            System.getProperty("java.library.path"))
        .filter(Objects::nonNull)
        .flatMap(path -> Stream.of(path.split(File.pathSeparator)))
        .map(folder -> new File(folder, System.mapLibraryName(name)).getAbsoluteFile())
        .filter(File::isFile)
        .findFirst()
        .map(file -> process.nativeLibrary(file).getPath())
        .orElse(null);
  }

  private Class<?> define(String name, JobClassPath.ClassFile file) {
    String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
    synchronized (getClassLoadingLock(packageName + ".")) {
      if (getDefinedPackage(packageName) == null) {
        definePackage(packageName, file.manifest(), file.source());
      }
    }
    return defineClass(
        name, file.bytes().duplicate(), new CodeSource(file.source(), (CodeSigner[]) null));
  }
}
