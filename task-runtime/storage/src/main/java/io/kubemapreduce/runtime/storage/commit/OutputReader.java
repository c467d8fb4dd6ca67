package io.kubemapreduce.runtime.storage.commit;

import com.google.common.collect.Iterables;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.PathPattern;
import io.kubemapreduce.runtime.storage.PermissionDeniedException;
import io.kubemapreduce.runtime.storage.Store;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Reads folders that jobs may have written, and takes none for whole that is not. A commit makes
 * its files appear one by one, so only {@code _SUCCESS} says what belongs there.
 *
 * <p>All that one reader takes from an output, in any number of calls, is one job's result.
 */
public final class OutputReader {
  /** Where Hadoop and Spark keep a job's files until its commit. */
  private static final String HADOOP_WORK_FOLDER = "_temporary";

  private static final Set<String> WORK_FOLDERS =
      Set.of(OutputFolder.PRIVATE_FOLDER, HADOOP_WORK_FOLDER);

  private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(5);
  private static final long COMMIT_POLL_MILLIS = 100;

  private final Store store;
  private final Batches batches;
  private final Duration timeout;
  private final Map<Location, Optional<JobId>> taken = new ConcurrentHashMap<>();
  private final Set<Location> plainFolders = ConcurrentHashMap.newKeySet();

  public OutputReader(Store store, Batches batches) {
    this(store, batches, COMMIT_TIMEOUT);
  }

  /** Takes how long it waits for a commit that is replacing a result. */
  public OutputReader(Store store, Batches batches, Duration timeout) {
    this.store = store;
    this.batches = batches;
    this.timeout = timeout;
  }

  /**
   * As {@link FileFinder#find}, but refuses a path that leads into an output that is not whole.
   *
   * @param isExempt tells the folders to pass over, such as the reader's own output
   */
  public List<StoredFile> find(Location path, Predicate<Location> isExempt) throws IOException {
    Set<Location> checked = new HashSet<>();
    Map<Location, JobId> writers = new ConcurrentHashMap<>();
    while (true) {
      Search search = new Search(path, writers);
      // A result may have been replaced since the search before, so its folder is checked again.
      List<Location> folders =
          search.folders.stream()
              .filter(isExempt.negate())
              .filter(folder -> checked.add(folder) || writers.containsKey(folder))
              .toList();
      batches.forEach(folders, search::check);
      if (!search.mayHaveMissedFiles && !search.isStale) {
        writers.forEach((folder, writer) -> take(folder, Optional.of(writer)));
        return search.files;
      }
    }
  }

  /** Returns the marker of an output of ours, unless the folder is not one. */
  public Optional<SuccessMarker> marker(Location folder) throws IOException {
    return settledMarker(folder).flatMap(SuccessMarker::parse);
  }

  /**
   * Reads a file or a folder, and refuses what was read if it is in an output that was being
   * replaced.
   */
  public <T> T readWhole(Location location, Operation<T> read) throws IOException {
    List<Location> outputs = new ArrayList<>();
    for (Location folder : Iterables.concat(location.ancestors(), List.of(location))) {
      if (!plainFolders.contains(folder) && isOutput(folder)) {
        outputs.add(folder);
      } else {
        plainFolders.add(folder);
      }
    }
    batches.forEach(outputs, this::takePresentResult);
    T result = read.run();
    batches.forEach(outputs, this::takePresentResult);
    return result;
  }

  /** Returns some of the files of a marker that was read before, all of which are its job's. */
  public List<StoredFile> filesOf(
      Location folder, SuccessMarker marker, List<SuccessMarker.File> listed) throws IOException {
    take(folder, Optional.of(marker.job()));
    try {
      return filesOf(folder, listed);
    } finally {
      takePresentResult(folder);
    }
  }

  /** Returns the files that a marker lists, or refuses an output that lacks one. */
  public List<StoredFile> filesOf(Location folder, List<SuccessMarker.File> listed)
      throws IOException {
    Map<Location, StoredFile> present = new HashMap<>();
    store.walk(
        folder,
        name -> !name.equals(OutputFolder.PRIVATE_FOLDER),
        file -> present.put(file.location(), file));
    List<StoredFile> files = new ArrayList<>();
    for (SuccessMarker.File entry : listed) {
      StoredFile file = present.get(folder.child(entry.name()));
      if (file == null || file.size() != entry.size()) {
        throw new FatalException(
            "The output %s is not whole: %s has been %s since its job wrote it. If that was meant, delete _SUCCESS and _kmr there, which makes it a plain folder."
                .formatted(folder, entry.name(), file == null ? "deleted" : "changed"));
      }
      files.add(file);
    }
    return files;
  }

  /** Whether a job of ours has aimed at a folder. One that may not be listed is taken as plain. */
  public boolean isOutput(Location folder) throws IOException {
    try {
      return store
          .anyChild(folder.child(OutputFolder.PRIVATE_FOLDER), OutputFolder::isJobEntry)
          .isPresent();
    } catch (PermissionDeniedException e) {
      return false;
    }
  }

  /** Refuses a folder whose marker is no longer that of the job whose it was. */
  public void requireWriter(Location folder, JobId writer) throws IOException {
    take(folder, Optional.of(writer));
    takePresentResult(folder);
  }

  private void takePresentResult(Location folder) throws IOException {
    take(folder, marker(folder).map(SuccessMarker::job));
  }

  private void take(Location folder, Optional<JobId> writer) {
    if (!taken.computeIfAbsent(folder, first -> writer).equals(writer)) {
      throw new FatalException(
          "The output " + folder + " was replaced while it was being read; try again.");
    }
  }

  /** Reads the marker, at a time when no commit is replacing the result. */
  private Optional<byte[]> settledMarker(Location folder) throws IOException {
    long waited = 0;
    while (true) {
      Optional<JobId> replacer = replacerOf(folder);
      Optional<byte[]> marker = store.get(folder.child(OutputFolder.MARKER));
      if (marker.isEmpty() && replacer.isEmpty()) {
        replacer = replacerOf(folder); // Its commit may have begun just now.
        if (replacer.isEmpty() && store.get(folder.child(OutputFolder.MARKER)).isPresent()) {
          continue; // It has ended too.
        }
      }
      if (replacer.isEmpty()
          || marker.flatMap(SuccessMarker::parse).map(SuccessMarker::job).equals(replacer)) {
        return marker;
      }
      if (waited >= timeout.toMillis()) {
        throw new FatalException(
            "The output %s is being replaced by the job %s/%s. Try again when that has ended. If it is gone, the next job to that output finishes its commit."
                .formatted(folder, replacer.get().namespace(), replacer.get().name()));
      }
      Threads.sleep(COMMIT_POLL_MILLIS);
      waited += COMMIT_POLL_MILLIS;
    }
  }

  /**
   * Returns the job that has claimed a folder in order to replace its result, and has not ended.
   */
  private Optional<JobId> replacerOf(Location folder) throws IOException {
    try {
      Optional<JobId> claimant =
          store
              .get(folder.child(OutputFolder.CLAIM))
              .flatMap(SuccessMarker::parse)
              .filter(SuccessMarker::isOfReplacement)
              .map(SuccessMarker::job);
      return claimant.isPresent()
              && store
                  .stat(
                      new OutputFolder(store, folder, claimant.get())
                          .workFolder()
                          .child(OutputFolder.HISTORY))
                  .isEmpty()
          ? claimant
          : Optional.empty();
    } catch (PermissionDeniedException onlyTheResultMayBeRead) {
      return Optional.empty(); // The marker's absence still shows a commit.
    }
  }

  /** One search, and the folders that it has been in which may be outputs. */
  private final class Search implements FileFinder.Listener {
    final Set<Location> folders = new LinkedHashSet<>();
    final List<StoredFile> files;

    /** Whether a commit may have ended between the search and the reading of its marker. */
    volatile boolean mayHaveMissedFiles;

    /** Whether it may have seen files of a result that has been replaced. */
    volatile boolean isStale;

    private final Location path;
    private final PathPattern pattern;
    private final Map<Location, Long> sizes = new HashMap<>();

    /** Whose result each output held after the search before. */
    private final Map<Location, JobId> writers;

    Search(Location path, Map<Location, JobId> writers) throws IOException {
      this.path = path;
      this.writers = writers;
      pattern = new PathPattern(path);
      files = FileFinder.find(store, path, this);
      files.forEach(file -> sizes.put(file.location(), file.size()));
    }

    @Override
    public void searched(Location folder) {
      folders.add(folder);
    }

    @Override
    public void skipped(Location hidden) {
      if (WORK_FOLDERS.contains(hidden.name())) {
        folders.add(hidden.parent());
      }
    }

    void check(Location folder) throws IOException {
      boolean isOurs = isOutput(folder);
      if (!isOurs && !hasHadoopWorkFolder(folder)) {
        return;
      }
      byte[] marker =
          (isOurs ? settledMarker(folder) : store.get(folder.child(OutputFolder.MARKER)))
              .orElseThrow(
                  () ->
                      unfinished(
                          folder, isOurs ? OutputFolder.PRIVATE_FOLDER : HADOOP_WORK_FOLDER));
      Optional<SuccessMarker> listed = SuccessMarker.parse(marker);
      if (listed.isEmpty() && isOurs) {
        // A marker that was put on half a commit does not make it whole.
        listed = store.get(folder.child(OutputFolder.CLAIM)).flatMap(SuccessMarker::parse);
      }
      boolean isNews =
          listed.filter(ours -> !ours.job().equals(writers.put(folder, ours.job()))).isPresent();
      if (isNews && listed.orElseThrow().isOfReplacement()) {
        // Names and sizes cannot tell its files from the old ones, so it has to stand throughout a
        // search.
        isStale = true;
        return;
      }
      Predicate<String> isWanted = pattern.within(folder);
      List<SuccessMarker.File> unseen =
          listed.stream()
              .flatMap(ours -> ours.files().stream())
              .filter(file -> isUnseen(folder, file, isWanted))
              .toList();
      if (!unseen.isEmpty()) {
        requirePresent(folder, unseen, marker);
      }
      if ((isNews && !unseen.isEmpty()) || (!isOurs && listed.isEmpty())) {
        mayHaveMissedFiles = true;
      }
    }

    /** Files that are missing since their result has been replaced only call for another search. */
    private void requirePresent(Location folder, List<SuccessMarker.File> listed, byte[] marker)
        throws IOException {
      try {
        filesOf(folder, listed);
      } catch (FatalException notWhole) {
        if (settledMarker(folder).filter(now -> Arrays.equals(now, marker)).isPresent()) {
          throw notWhole;
        }
        isStale = true;
      }
    }

    /** Spark appends to a table in place, so its work above the path says nothing of the path. */
    private boolean hasHadoopWorkFolder(Location folder) throws IOException {
      try {
        return pattern.base().contains(folder)
            && !store
                .children(folder, HADOOP_WORK_FOLDER, HADOOP_WORK_FOLDER::equals)
                .folders()
                .isEmpty();
      } catch (PermissionDeniedException e) {
        return false;
      }
    }

    private boolean isUnseen(Location folder, SuccessMarker.File file, Predicate<String> isWanted) {
      Long size = sizes.get(folder.child(file.name()));
      return size == null ? isWanted.test(file.name()) : size != file.size();
    }

    private FatalException unfinished(Location folder, String workFolder) {
      return new FatalException(
          "The input %s takes in %s, which has no _SUCCESS: the job that writes it has failed or is still running. Let that job finish or run it again, or delete %s there to read the folder as it is."
              .formatted(path, folder, workFolder));
    }
  }
}
