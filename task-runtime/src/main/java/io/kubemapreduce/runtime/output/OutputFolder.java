package io.kubemapreduce.runtime.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.crds.json.Json;
import io.kubemapreduce.crds.pod.JobId;
import io.kubemapreduce.crds.pod.JobManifest;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.FinishedUpload;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.Upload;
import io.kubemapreduce.runtime.task.FatalException;
import io.kubemapreduce.runtime.task.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A job's output folder, and the steps of its commit.
 *
 * <pre>
 * part-r-00000 ...    appear only in the commit
 * _SUCCESS            appears last
 * _kmr/commit         exists while a job commits; jobs that aim at one folder race for it
 * _kmr/UID/           one job's journal, and later its history
 * </pre>
 */
public final class OutputFolder {
  public static final String PRIVATE_FOLDER = "_kmr";
  public static final String MARKER = "_SUCCESS";
  private static final int REQUESTS_AT_ONCE = 16;

  private final Store store;
  private final Location location;
  private final JobId job;
  private final Batches batches;
  private Predicate<String> isInTheWay = name -> !name.equals(PRIVATE_FOLDER);

  /** A way to send requests whose order does not matter. */
  public interface Batches {
    <T> void forEach(List<T> items, Threads.Action<T> request) throws IOException;
  }

  public OutputFolder(Store store, Location location, JobId job) {
    this(store, location, job, OutputFolder::sideBySide);
  }

  public OutputFolder(Store store, Location location, JobId job, Batches batches) {
    this.store = store;
    this.location = location;
    this.job = job;
    this.batches = batches;
  }

  /** Returns a job's folder. A relative path resolves against the base directory. */
  public static OutputFolder of(JobManifest job, Stores stores, Path baseDirectory) {
    Location location = Location.parse(job.spec().requiredOutput().path(), baseDirectory);
    OutputFolder folder = new OutputFolder(stores.of(location), location, job.id());
    if (job.spec().runsHadoop()) {
      // Its driver may have put hidden files there, as TeraSort does its boundaries.
      folder.isInTheWay = name -> name.equals(MARKER) || FileFinder.isVisible(name);
    }
    return folder;
  }

  public Store store() {
    return store;
  }

  /** Returns the folder that is this job's alone. */
  public Location workFolder() {
    return location.child(PRIVATE_FOLDER).child(job.uid());
  }

  /** Refuses a folder that holds anything but what jobs keep for themselves. */
  public void requireEmpty() throws IOException {
    if (store.stat(location).isPresent() || store.anyChild(location, isInTheWay).isPresent()) {
      throw new FatalException(
          "The output " + location + " already exists; delete it or choose another output path.");
    }
  }

  Upload begin(String name) throws IOException {
    return store.begin(location.child(name), workFolder());
  }

  /** Wins the sole right to publish here, or throws {@link FatalException}. */
  public void claim(List<FinishedUpload> files) throws IOException {
    if (!store.create(claimFile(), Json.write(SuccessMarker.of(job, location, files, Map.of())))) {
      throw new FatalException(
          "Another job is committing to %s; choose another output path or, if that job is gone, delete the whole folder."
              .formatted(location));
    }
    requireEmpty();
  }

  /** Makes the files appear, and then {@code _SUCCESS}. It may be repeated. */
  public void publish(List<FinishedUpload> files, Map<String, Long> counters) throws IOException {
    batches.forEach(files, store::complete);
    Location marker = location.child(MARKER);
    if (!store.create(marker, Json.write(SuccessMarker.of(job, location, files, counters)))
        && !isOurs(marker)) {
      throw new FatalException("Something else wrote " + marker + " during the commit.");
    }
  }

  /** Drops uploads that are not to be published. */
  public void abort(List<Upload> unwanted) throws IOException {
    batches.forEach(unwanted, store::abort);
  }

  /** Gives up the claim, if this job has it. */
  public void release() throws IOException {
    if (isOurs(claimFile())) {
      store.delete(claimFile());
    }
  }

  private static <T> void sideBySide(List<T> items, Threads.Action<T> request) throws IOException {
    Threads.forEach("commit", REQUESTS_AT_ONCE, items, request);
  }

  private Location claimFile() {
    return location.child(PRIVATE_FOLDER).child("commit");
  }

  private boolean isOurs(Location marker) throws IOException {
    // A search rather than a parse, because the file may be anyone's.
    return store
        .get(marker)
        .filter(json -> new String(json, UTF_8).contains(job.uid()))
        .isPresent();
  }
}
