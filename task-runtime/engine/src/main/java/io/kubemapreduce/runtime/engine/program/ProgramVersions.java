package io.kubemapreduce.runtime.engine.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.kubemapreduce.runtime.engine.program.directory.DiskDirectory;
import io.kubemapreduce.runtime.engine.program.directory.StoredDirectory;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.JobFile;
import io.kubemapreduce.runtime.model.plan.ProgramPlan;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The versions of a job's files and jars, by where each comes from. An object's is its ETag. A file
 * on a disk differs from node to node in all but its content, so its version is a digest.
 */
public final class ProgramVersions {
  private final SortedMap<String, String> bySource = new TreeMap<>();

  /**
   * Returns the versions that a coordinator can see. A path in a pod may be in an image or a volume
   * that only workers have, so the first of those pins it.
   *
   * @param readsDisk whether to look at such paths all the same, as a local run can
   */
  public static Map<String, String> of(ProgramPlan program, Stores stores, boolean readsDisk)
      throws IOException {
    ProgramVersions versions = new ProgramVersions();
    List<Location> sources = new ArrayList<>(program.code().jars());
    for (JobFile file : program.files()) {
      if (file instanceof JobFile.Copied copied) {
        sources.add(copied.from());
      } else if (file instanceof JobFile.Unpacked archive) {
        sources.add(archive.from());
      } else if (file instanceof JobFile.ConfigMap configMap) {
        versions.addConfigMap(configMap.name(), JobFiles.keysOf(configMap.name()));
      }
    }
    for (Location location : sources) {
      if (location.scheme() == Location.Scheme.S3) {
        Store store = stores.of(location);
        Optional<StoredFile> object = store.stat(location);
        if (object.isPresent()) {
          versions.addObject(object.get());
        } else if (!program.code().jars().contains(location)) {
          versions.addObjects(location, new StoredDirectory(store, location));
        }
      } else if (readsDisk) {
        versions.addPath(location);
      }
    }
    return versions.bySource();
  }

  /**
   * Returns a digest of what a program's tasks get, wherever it has come from, given the versions
   * that were fetched.
   */
  public static String digestOf(ProgramPlan program, Map<String, String> versions) {
    List<String> parts = new ArrayList<>();
    program.code().jars().forEach(jar -> parts.add(requireNonNull(versions.get(jar.toString()))));
    for (JobFile file : program.files()) {
      if (file instanceof JobFile.Copied copied) {
        parts.add(
            Json.digest(
                "copied", copied.name(), requireNonNull(versions.get(copied.from().toString()))));
      } else if (file instanceof JobFile.Unpacked archive) {
        parts.add(
            Json.digest(
                "unpacked",
                archive.name(),
                requireNonNull(versions.get(archive.from().toString()))));
      } else if (file instanceof JobFile.ConfigMap configMap) {
        parts.add(requireNonNull(versions.get(sourceOf(configMap.name()))));
      } else {
        parts.add(Json.digest(file));
      }
    }
    return Json.digest(parts);
  }

  Map<String, String> bySource() {
    return new TreeMap<>(bySource);
  }

  void addObject(StoredFile object) {
    bySource.put(object.location().toString(), object.version());
  }

  void addObjects(Location source, StoredDirectory objects) {
    if (objects.exists()) {
      bySource.put(source.toString(), objects.digest());
    }
  }

  void addDirectory(Location source, Path copy) throws IOException {
    bySource.put(source.toString(), new DiskDirectory(copy).digest());
  }

  /** Takes the copy that will run, since the original may have changed again. */
  void addFile(Location source, Path copy) throws IOException {
    bySource.put(source.toString(), digestOf(copy));
  }

  void addConfigMap(String name, List<Path> keys) throws IOException {
    Hasher all = Hashing.murmur3_128().newHasher();
    for (Path key : keys) {
      all.putString(key.getFileName() + "/" + digestOf(key), UTF_8);
    }
    bySource.put(sourceOf(name), all.hash().toString());
  }

  private void addPath(Location source) throws IOException {
    Path path = Path.of(source.toString());
    if (Files.isDirectory(path)) {
      addDirectory(source, path);
    } else if (Files.isRegularFile(path) && Files.isReadable(path)) {
      addFile(source, path);
    } else {
      bySource.put(source.toString(), "unreadable"); // The first task says what is wrong with it.
    }
  }

  private static String sourceOf(String configMap) {
    return "ConfigMap " + configMap;
  }

  private static String digestOf(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.murmur3_128()).toString();
  }
}
