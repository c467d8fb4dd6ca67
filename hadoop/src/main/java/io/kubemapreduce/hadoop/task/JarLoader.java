package io.kubemapreduce.hadoop.task;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.util.RunJar;

/**
 * Loads a program's jars as Hadoop does: with the jars in their {@code lib/} and the classes in
 * their {@code classes/}.
 */
public final class JarLoader {
  private static final Pattern NESTED = Pattern.compile("(classes|lib)/.*");

  private JarLoader() {}

  /** Takes jars and folders of classes, and a folder to unpack into. */
  public static URLClassLoader of(List<Path> entries, Path folder) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : entries) {
      urls.add(entry.toUri().toURL());
      if (Files.isRegularFile(entry) && entry.toString().matches(".*(\\.jar|jar-\\d+)")) {
        Path unpacked = folder.resolve(Integer.toString(urls.size()));
        RunJar.unJar(entry.toFile(), unpacked.toFile(), NESTED);
        urls.add(Files.createDirectories(unpacked.resolve("classes")).toUri().toURL());
        for (Path library : Bundle.childrenOf(unpacked.resolve("lib"))) {
          urls.add(library.toUri().toURL());
        }
      }
    }
    return new URLClassLoader("job", urls.toArray(URL[]::new), JarLoader.class.getClassLoader());
  }
}
