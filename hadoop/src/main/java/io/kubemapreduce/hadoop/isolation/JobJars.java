package io.kubemapreduce.hadoop.isolation;

import io.kubemapreduce.runtime.runner.hadoop.Bundles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.RunJar;

/** Takes out of a job's jars what must be on a class path by itself. */
public final class JobJars {
  private static final Pattern NESTED = Pattern.compile("(classes|lib)/.*");

  private JobJars() {}

  /**
   * Returns a jar, its {@code classes/} and the jars in its {@code lib/}, unpacked into a folder.
   */
  public static List<Path> withNested(Path jar, Path folder) throws IOException {
    RunJar.unJar(jar.toFile(), folder.toFile(), NESTED);
    List<Path> entries =
        new ArrayList<>(List.of(jar, Files.createDirectories(folder.resolve("classes"))));
    entries.addAll(Bundles.childrenOf(folder.resolve("lib")));
    return entries;
  }

  /**
   * Writes a jar of the classes that a job puts ahead of Hadoop's core, if there are any. Hadoop's
   * other classes must find them too, so they go into the loader of Hadoop itself. The same classes
   * give the same bytes.
   */
  public static void packReplacements(List<Path> classPath, Configuration settings, Path target)
      throws IOException {
    if (!ClassOrder.replacesHadoop(settings)) {
      return;
    }
    Set<String> packed = new HashSet<>();
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      for (Path entry : classPath) {
        if (Files.isDirectory(entry)) {
          pack(entry, packed, out);
        } else if (isJar(entry)) {
          try (FileSystem jar = FileSystems.newFileSystem(entry)) {
            pack(jar.getPath("/"), packed, out);
          }
        }
      }
    }
    if (packed.isEmpty()) {
      Files.delete(target);
    }
  }

  public static boolean isJar(Path entry) {
    return Files.isRegularFile(entry) && entry.toString().endsWith(".jar");
  }

  private static void pack(Path root, Set<String> packed, ZipOutputStream out) throws IOException {
    Path hadoop = root.resolve("org/apache/hadoop");
    if (!Files.isDirectory(hadoop)) {
      return;
    }
    try (Stream<Path> files = Files.walk(hadoop)) {
      for (Path file : files.sorted().toList()) {
        String path = root.relativize(file).toString();
        if (isInCorePackage(path) && packed.add(path)) {
          ZipEntry entry = new ZipEntry(path);
          entry.setTime(0);
          out.putNextEntry(entry);
          Files.copy(file, out);
        }
      }
    }
  }

  private static boolean isInCorePackage(String path) {
    return path.endsWith(".class")
        && ClassOrder.isCore(path.replace('/', '.'))
        && JobClassPath.HADOOP.findResource(path.substring(0, path.lastIndexOf('/') + 1)) != null;
  }
}
