package io.kubemapreduce.hadoop.fs;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.Store;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * What this process has written to S3. A driver may hand such files to its tasks by their path
 * alone.
 */
public final class WrittenFiles {
  /** Where Hadoop's client stages each job, under a random name. */
  public static final String STAGING_FOLDER = "_staging";

  private static final Map<Location, Store> WRITTEN = new ConcurrentHashMap<>();

  private WrittenFiles() {}

  /** Returns the present version of each that is still there, by its location. */
  public static Map<String, String> versions() throws IOException {
    Map<String, String> versions = new TreeMap<>();
    Consumer<StoredFile> add = file -> versions.put(file.location().toString(), file.version());
    for (Map.Entry<Location, Store> written : WRITTEN.entrySet()) {
      written.getValue().stat(written.getKey()).ifPresent(add);
      written.getValue().walk(written.getKey(), FileFinder::isVisible, add);
    }
    return versions;
  }

  /** Takes a file, or a folder that was moved into place. */
  static void add(Location location, Store store) {
    if (!Location.namesOf(location.key()).contains(STAGING_FOLDER)) {
      WRITTEN.put(location, store);
    }
  }
}
