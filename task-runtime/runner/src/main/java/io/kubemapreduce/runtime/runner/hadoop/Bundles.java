package io.kubemapreduce.runtime.runner.hadoop;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * What the engine knows of a submission's bundle, and how that travels from the driver as one file.
 */
public final class Bundles {
  /** The folder of the distributed cache. */
  public static final String LINKS = "links";

  /** The jar of the job's classes that take the place of Hadoop's own, if it has any. */
  public static final String REPLACEMENTS = "replacements.jar";

  private Bundles() {}

  public static void pack(Path bundle, Path zip) throws IOException {
    try (ZipOutputStream out =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip)));
        Stream<Path> files = Files.walk(bundle, FileVisitOption.FOLLOW_LINKS)) {
      out.setLevel(Deflater.BEST_SPEED);
      for (Path file : files.skip(1).toList()) {
        boolean isFolder = Files.isDirectory(file);
        out.putNextEntry(new ZipEntry(bundle.relativize(file) + (isFolder ? "/" : "")));
        if (!isFolder) {
          Files.copy(file, out);
        }
      }
    }
  }

  /** Every file becomes executable, since any may be a script. */
  public static void unpack(InputStream zip, Path bundle) throws IOException {
    ZipInputStream in = new ZipInputStream(zip);
    for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
      Path file = bundle.resolve(entry.getName()).normalize();
      checkArgument(file.startsWith(bundle), "%s is outside the bundle", entry.getName());
      Files.createDirectories(entry.isDirectory() ? file : requireNonNull(file.getParent()));
      if (!entry.isDirectory()) {
        Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
      }
    }
  }

  /** Returns what a folder holds, in order, or nothing if it is missing. */
  public static List<Path> childrenOf(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    }
  }
}
