package io.kubemapreduce.runtime.storage.commit;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A job's output folder, and the steps of its commit.
 *
 * <pre>
 * part-r-00000 ...    appear only in the commit
 * _SUCCESS            appears last
 * _kmr/commit         exists while a job commits; jobs that aim at one folder race for it
 * _kmr/UID/           one job's journal, and later its history
 * _kmr/kept/          the maps' outputs of an incremental job
 * </pre>
 */
public final class OutputFolder {
  public static final String PRIVATE_FOLDER = "_kmr";
  public static final String MARKER = "_SUCCESS";

  /** In a job's work folder, it shows that the job has ended. */
  public static final String HISTORY = "history";

  static final String CLAIM = PRIVATE_FOLDER + "/commit";

  /** In the private folder beside an output, it holds the files that jobs were submitted with. */
  public static final String SHIPPED_FILES = "files";

  private final Store store;
  private final Location location;
  private final JobId job;
  private final Batches batches;
  private Predicate<String> isInTheWay = name -> !name.equals(PRIVATE_FOLDER);
  private List<Location> inputs = List.of();

  public OutputFolder(Store store, Location location, JobId job) {
    this(store, location, job, Batches.PARALLEL);
  }

  public OutputFolder(Store store, Location location, JobId job, Batches batches) {
    this.store = store;
    this.location = location;
    this.job = job;
    this.batches = batches;
  }

  /** Returns the folder that a stage writes to. */
  public static OutputFolder of(Destination output, Store store, Batches batches) {
    OutputFolder folder = new OutputFolder(store, output.folder(), output.writer(), batches);
    folder.inputs = output.inputs();
    if (output.mode() == Destination.Mode.CREATE_BESIDE_HIDDEN) {
      folder.isInTheWay = name -> name.equals(MARKER) || FileFinder.isVisible(name);
    }
    return folder;
  }

  public static OutputFolder of(Destination output, Stores stores) {
    return of(output, stores.of(output.folder()), Batches.PARALLEL);
  }

  /** Returns the same folder as another job's, to end what that one has left. */
  public OutputFolder of(JobId other) {
    OutputFolder folder = new OutputFolder(store, location, other, batches);
    folder.isInTheWay = isInTheWay;
    return folder;
  }

  public Location location() {
    return location;
  }

  public JobId job() {
    return job;
  }

  public Store store() {
    return store;
  }

  /** Returns the folder that is this job's alone. */
  public Location workFolder() {
    return location.child(PRIVATE_FOLDER).child(job.uid());
  }

  /**
   * Returns the folder as each other job's that has left more in it than a history. Only their UIDs
   * are known.
   */
  public List<OutputFolder> others() throws IOException {
    Location top = location.child(PRIVATE_FOLDER);
    Set<String> uids =
        store.children(top, "", uid -> isJobEntry(uid) && !uid.equals(job.uid())).folders().stream()
            .map(Location::name)
            .collect(Collectors.toSet());
    Set<String> unfinished = new TreeSet<>();
    if (!uids.isEmpty()) {
      // A folder that is replaced each night has many histories, so they get one listing in all.
      store.walk(
          top,
          uids::contains,
          file -> {},
          inner -> {
            if (!inner.parent().equals(top) && !inner.name().equals(HISTORY)) {
              unfinished.add(inner.parent().name());
            }
          });
    }
    return unfinished.stream().map(uid -> of(new JobId("", "", uid))).toList();
  }

  /** Whether the folder holds nothing but what jobs keep for themselves. */
  public boolean isEmpty() throws IOException {
    return store.stat(location).isEmpty() && store.anyChild(location, isInTheWay).isEmpty();
  }

  public void requireEmpty() throws IOException {
    if (!isEmpty()) {
      throw new FatalException(alreadyExists(marker().map(SuccessMarker::job)));
    }
  }

  /** Says why the folder cannot be written to, given the job whose result it is. */
  public String alreadyExists(Optional<JobId> writer) {
    return "The output %s already exists%s; delete it or choose another output path."
            .formatted(
                location,
                writer
                    .map(id -> ", and is the result of the job " + id.namespace() + "/" + id.name())
                    .orElse(""))
        + (writer.isPresent()
            ? " To replace it, set output.mode: replace or use --overwrite."
            : "");
  }

  /** Says why a job cannot replace the result that it found, given the one that has done so. */
  public String replacedMeanwhile(JobId writer) {
    return "The job %s/%s has put its result in %s while this one ran. That result stands; run this job again to replace it."
        .formatted(writer.namespace(), writer.name(), location);
  }

  /** Refuses a named output that the job's next run would read. */
  public void requireOutsideInputs(String name) throws IOException {
    for (Location input : inputs) {
      OutputPlacement.requireOutside(input, location, List.of(name));
    }
  }

  public Upload begin(String name) throws IOException {
    return store.begin(location.child(name), workFolder());
  }

  /** Returns the job that holds the right to publish here. */
  public Optional<JobId> claimant() throws IOException {
    return store
        .get(claimFile())
        .map(claim -> SuccessMarker.parse(claim).orElseThrow(this::claimInTheWay).job());
  }

  /** Says that a claim which no job will give up keeps all others from committing. */
  public FatalException claimInTheWay() {
    return new FatalException(
        "An earlier job has left %s; delete it, or choose another output path."
            .formatted(claimFile()));
  }

  public boolean holdsClaim() throws IOException {
    return readOurs(claimFile()).isPresent();
  }

  /** Whether this job's claim names other files than these. */
  public boolean hasClaimedOtherThan(List<FinishedUpload> files) throws IOException {
    return readOurs(claimFile())
        .filter(claim -> !claim.files().equals(markerOf(files, Map.of()).files()))
        .isPresent();
  }

  /** Wins the sole right to publish here, or throws {@link FatalException}. */
  public void claim(List<FinishedUpload> files) throws IOException {
    claim(markerOf(files, Map.of()));
    requireEmpty();
  }

  void claim(SuccessMarker claim) throws IOException {
    if (!store.create(claimFile(), Json.write(claim))) {
      throw new FatalException(
          "Another job is committing to %s; choose another output path or, if that job is gone, run again to finish its commit."
              .formatted(location));
    }
  }

  /**
   * Makes the files appear, and then {@code _SUCCESS}. It may be repeated.
   *
   * @throws CommitConflictException if the output can never be whole
   */
  public void publish(List<FinishedUpload> files, Map<String, Long> counters) throws IOException {
    Location marker = location.child(MARKER);
    try {
      batches.forEach(files, store::complete);
      if (!store.create(marker, Json.write(markerOf(files, counters)))) {
        throw new CommitConflictException("Something else wrote " + marker + " during the commit.");
      }
    } catch (CommitConflictException e) {
      // Once the marker is there, the files are their readers' to move or to change.
      if (!isPublished()) {
        throw e;
      }
    }
  }

  /** Whether {@code _SUCCESS} is this job's. */
  public boolean isPublished() throws IOException {
    return readOurs(location.child(MARKER)).isPresent();
  }

  /** Whether this job has published here, and all of its files are still as it wrote them. */
  public boolean isIntact() throws IOException {
    Optional<SuccessMarker> marker = readOurs(location.child(MARKER));
    if (marker.isEmpty()) {
      return false;
    }
    try {
      new OutputReader(store, batches).filesOf(location, marker.get().files());
      return true;
    } catch (FatalException notWhole) {
      return false;
    }
  }

  /**
   * Returns the uploads that the marker's files were made by, if there is a marker, each is still
   * in place, and a reader would find no other.
   *
   * @param uploads by their targets
   */
  public Optional<List<FinishedUpload>> listedAmong(Map<Location, FinishedUpload> uploads)
      throws IOException {
    Optional<SuccessMarker> marker = marker();
    Optional<List<Location>> listed =
        marker
            .map(found -> found.files().stream().map(file -> location.child(file.name())).toList())
            .filter(uploads.keySet()::containsAll);
    if (listed.isEmpty() || !FolderContents.of(this, marker, Set.of()).strays().isEmpty()) {
      return Optional.empty();
    }
    List<FinishedUpload> files =
        listed.get().stream().map(file -> requireNonNull(uploads.get(file))).toList();
    return batches.allMatch(files, store::isInPlace) ? Optional.of(files) : Optional.empty();
  }

  /** Whether a person or another tool has put a {@code _SUCCESS} on a commit that replaces none. */
  public boolean hasForeignMarker() throws IOException {
    return store
            .get(location.child(MARKER))
            .filter(found -> SuccessMarker.parse(found).isEmpty())
            .isPresent()
        && read(claimFile()).filter(SuccessMarker::isOfReplacement).isEmpty();
  }

  /** Returns the marker, unless there is none or it is another tool's. */
  public Optional<SuccessMarker> marker() throws IOException {
    return read(location.child(MARKER));
  }

  /** Drops uploads that are not to be published. */
  public void abort(List<Upload> unwanted) throws IOException {
    batches.forEach(unwanted, store::abort);
  }

  /** Deletes those of the files that have appeared, in a commit that cannot be finished. */
  public void withdraw(List<FinishedUpload> files) throws IOException {
    batches.forEach(files, store::withdraw);
  }

  /** Gives up the claim, if this job has it. */
  public void release() throws IOException {
    // The next job may take the claim at any moment, once another coordinator has released it.
    Optional<StoredFile> claim = store.stat(claimFile());
    if (claim.isPresent() && holdsClaim()) {
      store.deleteIfUnchanged(claim.get());
    }
  }

  /** Deletes the files of the work folder whose names pass a test. */
  public void deleteWorkFiles(Predicate<String> names) throws IOException {
    deleteWorkFiles("", names);
  }

  /** Does the same, and lists only the names that start as given. */
  void deleteWorkFiles(String nameStart, Predicate<String> names) throws IOException {
    batches.forEach(
        store.children(workFolder(), nameStart, names).files(),
        file -> store.delete(file.location()));
  }

  /** Whether a name in the private folder shows that a job has aimed at the folder above. */
  public static boolean isJobEntry(String name) {
    return !name.equals(SHIPPED_FILES) && !name.equals(KeptOutputs.FOLDER);
  }

  Batches batches() {
    return batches;
  }

  SuccessMarker markerOf(List<FinishedUpload> files, Map<String, Long> counters) {
    return SuccessMarker.of(job, location, files, counters);
  }

  private Location claimFile() {
    return location.child(CLAIM);
  }

  private Optional<SuccessMarker> readOurs(Location marker) throws IOException {
    return read(marker).filter(found -> found.job().uid().equals(job.uid()));
  }

  private Optional<SuccessMarker> read(Location marker) throws IOException {
    return store.get(marker).flatMap(SuccessMarker::parse);
  }
}
