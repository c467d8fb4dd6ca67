package io.kubemapreduce.hadooptests;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Finds published jars, and packs the tests' own. */
final class Jars {
  private Jars() {}

  /** Returns the jar or the folder that a class comes from. */
  static Path sourceOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** Packs the package of a class, with other jars in {@code lib/}. */
  static Path pack(Path jar, Class<?> member, Path... libraries) throws IOException {
    Path classes = sourceOf(member);
    Map<String, Path> entries = new TreeMap<>();
    try (Stream<Path> files =
        Files.list(classes.resolve(member.getPackageName().replace('.', '/')))) {
      files.forEach(file -> entries.put(classes.relativize(file).toString(), file));
    }
    Stream.of(libraries).forEach(library -> entries.put("lib/" + library.getFileName(), library));
    return zip(jar, entries);
  }

  static Path zip(Path zip, Map<String, Path> entries) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (Map.Entry<String, Path> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        Files.copy(entry.getValue(), out);
      }
    }
    return zip;
  }
}
