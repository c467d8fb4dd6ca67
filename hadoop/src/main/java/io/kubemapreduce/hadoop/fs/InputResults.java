package io.kubemapreduce.hadoop.fs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.OutputReader;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Keeps a job from reading parts of two results, where another job replaces one. Hadoop lists its
 * input before the engine hears of the job, and its tasks open files by their paths alone. So each
 * marker is noted before the listing, and has to stand until a map has read its split.
 */
public final class InputResults {
  /** In the settings: the job whose result each of the engine's outputs in the input held. */
  public static final String SETTING = "kmr.input.results";

  /**
   * The markers that a submission found as it came to each folder. Hadoop may list in new threads.
   */
  private static final InheritableThreadLocal<Map<Location, Optional<StoredFile>>> FIRST_SEEN =
      new InheritableThreadLocal<>();

  /** An output of the engine's, and whose result it holds. */
  record Result(Location folder, JobId writer) {}

  private InputResults() {}

  /** Begins to note the folders in which this thread looks. */
  public static void watch() {
    FIRST_SEEN.set(new ConcurrentHashMap<>());
  }

  /**
   * Ends that, and writes to a job's settings which results it has listed.
   *
   * @param own the outputs that are the driver's to change
   */
  public static void pin(Configuration settings, Set<Location> own) throws IOException {
    Map<Location, Optional<StoredFile>> seen = requireNonNullElse(FIRST_SEEN.get(), Map.of());
    FIRST_SEEN.remove();
    List<Result> results = new ArrayList<>();
    for (Location folder : seen.keySet().stream().filter(any -> !own.contains(any)).toList()) {
      OutputReader reader = readerOf(folder);
      Optional<StoredFile> first = requireNonNull(seen.get(folder));
      if ((first.isPresent() || markerIn(folder).isPresent()) && reader.isOutput(folder)) {
        reader.marker(folder).ifPresent(marker -> results.add(new Result(folder, marker.job())));
        if (first.isEmpty() || markerIn(folder).filter(first.get()::isSameAs).isEmpty()) {
          throw new IOException(
              "The input "
                  + folder
                  + " was written or replaced while it was being listed; try again.");
        }
      }
    }
    settings.unset(SETTING);
    if (!results.isEmpty()) {
      // Hadoop would take ${...} in a path for a variable.
      settings.set(SETTING, Base64.getEncoder().encodeToString(Json.write(results)));
    }
  }

  /** Whether a job reads any of the engine's outputs. */
  public static boolean arePinned(Configuration settings) {
    return settings.get(SETTING) != null;
  }

  /**
   * Refuses files that have been read, if their result has been replaced. No files stand for all.
   */
  public static void requireUnchanged(Configuration settings, List<Path> files) throws IOException {
    for (Result result :
        Json.read(Base64.getDecoder().decode(settings.get(SETTING)), Result[].class)) {
      if (files.isEmpty() || files.stream().anyMatch(file -> mayHold(result.folder(), file))) {
        readerOf(result.folder()).requireWriter(result.folder(), result.writer());
      }
    }
  }

  /** Is called before a look at anything in a folder. */
  static void beforeLookingIn(Location folder) throws IOException {
    Map<Location, Optional<StoredFile>> seen = FIRST_SEEN.get();
    if (seen != null && !seen.containsKey(folder)) {
      if (!folder.key().isEmpty()) {
        beforeLookingIn(folder.parent());
      }
      seen.putIfAbsent(folder, markerIn(folder));
    }
  }

  /** A job may be allowed to read only what lies further down. */
  private static Optional<StoredFile> markerIn(Location folder) throws IOException {
    try {
      return StoreFileSystem.store(folder).stat(folder.child(OutputFolder.MARKER));
    } catch (FileSystemException | FatalException unreadable) {
      return Optional.empty();
    }
  }

  /** Goes by the key alone, since to take a file for a folder's only costs a look. */
  private static boolean mayHold(Location folder, Path file) {
    return !file.isAbsolute() || file.toUri().getPath().startsWith("/" + folder.prefix());
  }

  private static OutputReader readerOf(Location folder) {
    return new OutputReader(StoreFileSystem.store(folder), Batches.PARALLEL);
  }
}
