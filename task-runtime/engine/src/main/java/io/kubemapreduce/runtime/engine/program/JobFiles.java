package io.kubemapreduce.runtime.engine.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.engine.program.directory.Archive;
import io.kubemapreduce.runtime.engine.program.directory.DiskDirectory;
import io.kubemapreduce.runtime.engine.program.directory.StoredDirectory;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.plan.JobFile;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.commit.OutputReaders;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Brings a job's files and jars to the worker's disk. */
public final class JobFiles {
  private final Stores stores;

  private final Scratch scratch;
  private final OutputReaders outputs;
  private final ProgramVersions versions = new ProgramVersions();

  public JobFiles(Stores stores, Scratch scratch) {
    this.stores = stores;

    this.scratch = scratch;
    outputs = new OutputReaders(stores);
  }

  /**
   * Returns a new directory with the files in it. Each may be run, whatever its mode was, but what
   * is in a directory stays as it is.
   */
  public Path gather(List<JobFile> files) throws IOException {
    Path directory = Files.createDirectory(scratch.newPath("files"));
    for (JobFile file : files) {
      for (Path target : place(file, directory)) {
        if (!Files.isDirectory(target)) {
          ScriptFiles.clean(target);
          Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("r-xr-xr-x"));
        }
      }
    }
    return directory;
  }

  /** Returns a copy of a jar, which stays the same whatever happens to the original. */
  public Path fetchJar(Location source) throws IOException {
    StoredFile jar = stores.of(source).stat(source).orElseThrow(() -> missing("jar", source));
    Path copy = fetch(jar, scratch.newPath("jar"));
    try {
      new ZipFile(copy.toFile()).close();
    } catch (ZipException e) {
      throw new FatalException(source + " is not a jar: " + e.getMessage() + ".", e);
    }
    return copy;
  }

  public static FatalException twoNamed(String name) {
    return new FatalException("spec.files gives two files named " + name + ".");
  }

  /** Returns the version of each file that has been fetched, by where it came from. */
  public Map<String, String> versions() {
    return versions.bySource();
  }

  /**
   * Returns a mounted ConfigMap's files in order. The kubelet's own entries start with two dots.
   */
  static List<Path> keysOf(String configMap) throws IOException {
    try (Stream<Path> all = Files.list(Path.of(PodContract.CONFIG_MAPS_DIRECTORY, configMap))) {
      return all.filter(key -> !key.getFileName().toString().startsWith("..")).sorted().toList();
    }
  }

  private List<Path> place(JobFile file, Path directory) throws IOException {
    if (file instanceof JobFile.Inline inline) {
      return List.of(
          Files.write(newFileIn(directory, inline.name()), inline.content().getBytes(UTF_8)));
    }
    if (file instanceof JobFile.Copied copied) {
      return whole(
          copied.from(), () -> fetchAny(copied.from(), newFileIn(directory, copied.name())));
    }
    if (file instanceof JobFile.Unpacked archive) {
      return whole(
          archive.from(), () -> unpack(archive.from(), newFileIn(directory, archive.name())));
    }
    return copyConfigMap(((JobFile.ConfigMap) file).name(), directory);
  }

  /** A look-up table may be another job's result, which a third is replacing. */
  private List<Path> whole(Location source, Operation<Path> fetch) throws IOException {
    return List.of(outputs.of(source).readWhole(source, fetch));
  }

  private Path fetchAny(Location location, Path target) throws IOException {
    Store store = stores.of(location);
    Optional<StoredFile> file = store.stat(location);
    if (file.isPresent()) {
      return fetch(file.get(), target);
    }

    if (location.scheme() == Location.Scheme.S3) {
      StoredDirectory objects = new StoredDirectory(store, location);
      if (!objects.exists()) {
        throw missing("file", location);
      }
      objects.copyTo(target);
      versions.addObjects(location, objects);
    } else if (Files.isDirectory(Path.of(location.toString()))) {
      new DiskDirectory(Path.of(location.toString())).copyTo(target);
      versions.addDirectory(location, target);
    } else {
      throw missing("file", location);
    }
    return target;
  }

  private Path unpack(Location location, Path target) throws IOException {
    Optional<StoredFile> file = stores.of(location).stat(location);
    if (file.isEmpty()) {
      return fetchAny(location, target); // A directory is unpacked already.
    }
    Path archive = fetch(file.get(), scratch.newPath("archive"));
    new Archive(location, archive).unpackTo(target);
    Files.delete(archive);
    return target;
  }

  private static FatalException missing(String kind, Location location) {
    return new FatalException("The " + kind + " " + location + " does not exist.");
  }

  private Path fetch(StoredFile file, Path target) throws IOException {
    Location location = file.location();
    try (InputStream content = stores.of(location).read(file, 0, file.size())) {
      Files.copy(content, target);
    }
    if (location.scheme() == Location.Scheme.S3) {
      versions.addObject(file);
    } else {
      versions.addFile(location, target);
    }
    return target;
  }

  private List<Path> copyConfigMap(String name, Path directory) throws IOException {
    List<Path> copies = new ArrayList<>();
    for (Path key : keysOf(name)) {
      copies.add(Files.copy(key, newFileIn(directory, key.getFileName().toString())));
    }
    versions.addConfigMap(name, copies);
    return copies;
  }

  private static Path newFileIn(Path directory, String name) {
    Path target = directory.resolve(name);
    if (Files.exists(target)) {
      throw twoNamed(name);
    }
    return target;
  }
}
