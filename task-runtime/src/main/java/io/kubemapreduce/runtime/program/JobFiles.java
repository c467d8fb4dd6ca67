package io.kubemapreduce.runtime.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.job.FileSpec;
import io.kubemapreduce.crds.pod.PodContract;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.StoredFile;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.task.FatalException;
import io.kubemapreduce.runtime.task.Scratch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Brings a job's files and jars to the worker's disk. */
public final class JobFiles {
  private final Stores stores;
  private final Path baseDirectory;
  private final Scratch scratch;

  /** Relative paths resolve against the base directory. */
  public JobFiles(Stores stores, Path baseDirectory, Scratch scratch) {
    this.stores = stores;
    this.baseDirectory = baseDirectory;
    this.scratch = scratch;
  }

  /** Returns a new directory with the files in it. Each may be run, whatever its mode was. */
  public Path gather(List<FileSpec> files) throws IOException {
    Path directory = Files.createDirectory(scratch.newPath("files"));
    for (FileSpec file : files) {
      if (file.configMap() != null) {
        copyConfigMap(file.configMap(), directory);
      } else {
        try (InputStream content =
            file.from() != null
                ? open("file", file.from())
                : new ByteArrayInputStream(requireNonNull(file.content()).getBytes(UTF_8))) {
          place(content, directory.resolve(requireNonNull(file.name())));
        }
      }
    }
    return directory;
  }

  /** Returns a copy of a jar, which stays the same whatever happens to the original. */
  public Path fetchJar(String source) throws IOException {
    Path copy = scratch.newPath("jar");
    try (InputStream content = open("jar", source)) {
      Files.copy(content, copy);
    }
    try {
      new ZipFile(copy.toFile()).close();
    } catch (ZipException e) {
      throw new FatalException(source + " is not a jar: " + e.getMessage() + ".", e);
    }
    return copy;
  }

  private InputStream open(String kind, String source) throws IOException {
    Location location = Location.parse(source, baseDirectory);
    Store store = stores.of(location);
    StoredFile file =
        store
            .stat(location)
            .orElseThrow(
                () -> new FatalException("The " + kind + " " + location + " does not exist."));
    return store.read(file, 0, file.size());
  }

  private static void copyConfigMap(String name, Path directory) throws IOException {
    // The kubelet's own entries in the mount start with two dots, which no key may.
    try (DirectoryStream<Path> keys =
        Files.newDirectoryStream(
            Path.of(PodContract.CONFIG_MAPS_DIRECTORY, name),
            key -> !key.getFileName().toString().startsWith(".."))) {
      for (Path key : keys) {
        try (InputStream content = Files.newInputStream(key)) {
          place(content, directory.resolve(key.getFileName()));
        }
      }
    }
  }

  private static void place(InputStream content, Path target) throws IOException {
    if (Files.exists(target)) {
      throw new FatalException("spec.files gives two files named " + target.getFileName() + ".");
    }
    Files.copy(content, target);
    ScriptFiles.clean(target);
    Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("r-xr-xr-x"));
  }
}
