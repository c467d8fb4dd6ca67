package io.kubemapreduce.hadoop.isolation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * A job's jars and Hadoop's as one class path. It reads a class once for all {@link JobLoader}s.
 */
public final class JobClassPath implements Closeable {
  static final URLClassLoader HADOOP =
      (URLClassLoader) requireNonNull(JobClassPath.class.getClassLoader());

  /** The classes of ours that work only from inside a job's loader. */
  private static final Set<String> AGENTS =
      Set.of(ProcessCalls.class.getName(), JdbcDrivers.class.getName());

  private final URLClassLoader job;
  private final ClassOrder order;
  private final Map<String, Optional<ClassFile>> classFiles = new ConcurrentHashMap<>();
  private final Map<String, Manifest> manifests = new ConcurrentHashMap<>();

  /** A class that is ready to be defined, with the jar or folder that it is from. */
  record ClassFile(ByteBuffer bytes, URL source, Manifest manifest) {}

  /** Takes jars and folders of classes. */
  public JobClassPath(List<Path> entries, ClassOrder order) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : entries) {
      urls.add(entry.toUri().toURL());
    }
    job = new URLClassLoader(urls.toArray(URL[]::new), null);
    this.order = order;
  }

  URL[] urls() {
    return job.getURLs();
  }

  /** Returns a class that each loader defines for itself. */
  Optional<ClassFile> classFile(String name) {
    return classFiles.computeIfAbsent(name, this::find);
  }

  @Nullable URL resource(String name) {
    URL own = job.findResource(name);
    URL hadoops = own != null && order.isJobFirst().test(name) ? null : HADOOP.getResource(name);
    return hadoops == null ? own : hadoops;
  }

  List<URL> resources(String name) throws IOException {
    List<URL> all = Collections.list(HADOOP.getResources(name));
    all.addAll(
        order.isJobFirst().test(name) ? 0 : all.size(), Collections.list(job.findResources(name)));
    return all;
  }

  @Override
  public void close() throws IOException {
    classFiles.clear();
    job.close();
  }

  private Optional<ClassFile> find(String name) {
    String path = name.replace('.', '/') + ".class";
    if (AGENTS.contains(name)) {
      return Optional.of(read(HADOOP, path, false));
    }
    if (name.startsWith("java.")
        || ClassLoader.getPlatformClassLoader().getResource(path) != null) {
      return Optional.empty();
    }
    boolean isHadoops = HADOOP.findResource(path) != null;
    if (isHadoops && order.isShared().test(name)) {
      return Optional.empty();
    }
    if (job.findResource(path) != null && (!isHadoops || order.isJobFirst().test(name))) {
      return Optional.of(read(job, path, true));
    }
    return isHadoops ? Optional.of(read(HADOOP, path, true)) : Optional.empty();
  }

  private ClassFile read(URLClassLoader jars, String path, boolean isRedirected) {
    try (InputStream in = requireNonNull(jars.getResourceAsStream(path))) {
      byte[] read = in.readAllBytes();
      ByteBuffer bytes = ByteBuffer.wrap(isRedirected ? CallRedirector.rewrite(read) : read);
      URL url = requireNonNull(jars.findResource(path));
      if (url.openConnection() instanceof JarURLConnection jar) {
        return new ClassFile(bytes, jar.getJarFileURL(), manifestOf(jar));
      }
      String toRoot =
          "./" + "../".repeat((int) path.chars().filter(letter -> letter == '/').count());
      return new ClassFile(bytes, new URL(url, toRoot), new Manifest());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Manifest manifestOf(JarURLConnection jar) throws IOException {
    String key = jar.getJarFileURL().toString();
    Manifest manifest = manifests.get(key);
    if (manifest == null) {
      manifest = requireNonNullElseGet(jar.getManifest(), Manifest::new);
      manifests.put(key, manifest);
    }
    return manifest;
  }
}
