package io.kubemapreduce.runtime.storage.commit;

import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.storage.PermissionDeniedException;
import io.kubemapreduce.runtime.storage.Store;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The steps of a commit that puts a job's result in the place of an earlier one.
 *
 * <p>The old {@code _SUCCESS} goes first and the new one comes last, so no marker lies on a
 * mixture. Each step may be repeated, even by a coordinator that has slept through later jobs: a
 * file is deleted only in the version that was listed, and only if the job had not ended after that
 * listing.
 */
public final class Replacement {
  /** Stands for the writer of a folder that holds no job's result. */
  public static final String NOBODY = "";

  /** Tells a coordinator what another has done with its job meanwhile. */
  public interface Fence {
    /** Throws if the job has ended, after which the folder is the next job's. */
    void check() throws IOException;

    /** Whether the commit has been given up. */
    boolean hasFailed() throws IOException;
  }

  private final OutputFolder output;
  private final Store store;
  private final Location marker;
  private final String base;

  /** Takes the UID of the job whose result was there when this one began. */
  public Replacement(OutputFolder output, String base) {
    this.output = output;
    this.base = base;
    store = output.store();
    marker = output.location().child(OutputFolder.MARKER);
  }

  /** Returns the UID of the job whose result a folder holds, or {@link #NOBODY}. */
  public static String writerOf(OutputFolder output) throws IOException {
    return output.marker().map(found -> found.job().uid()).orElse(NOBODY);
  }

  /**
   * Throws {@link FatalException} if the folder holds another result by now, or a visible file that
   * is no result's.
   */
  public void requireReplaceable() throws IOException {
    oldFiles(List.of());
  }

  /**
   * Wins the sole right to publish here and returns the old result's files, or throws {@link
   * FatalException}.
   */
  public List<StoredFile> claim(List<FinishedUpload> files) throws IOException {
    output.claim(output.markerOf(files, Map.of()).replacing());
    return oldFiles(files);
  }

  /**
   * Takes the old files away, and makes the new ones appear.
   *
   * @throws CommitConflictException if the new result can never be whole
   */
  public void publish(
      List<StoredFile> old, List<FinishedUpload> files, Map<String, Long> counters, Fence fence)
      throws IOException {
    if (output.isPublished()) {
      return;
    }
    try {
      requireCompletable(files);
      deleteOldMarker(old, fence);
      Set<Location> newNames = targetsOf(files);
      // These go before the new ones come, since a name may turn from a file's into a folder's.
      delete(old.stream().filter(file -> !newNames.contains(file.location())).toList(), fence);
      Set<Location> oldNames = locationsOf(old);
      output
          .batches()
          .forEach(
              files,
              file -> {
                if (oldNames.contains(file.upload().target())) {
                  store.replace(file);
                } else {
                  store.complete(file);
                }
              });
    } catch (CommitConflictException e) {
      if (!output.isPublished()) {
        throw e;
      }
    }
    byte[] content = Json.write(output.markerOf(files, counters).replacing());
    fence.check();
    // A coordinator of the old result may wake, and write its marker once more.
    while (!store.create(marker, content) && !output.isPublished()) {
      deleteOtherMarker(fence);
    }
  }

  /**
   * Ends a commit that cannot be finished. The old result stays if it is untouched, and otherwise
   * nothing does.
   */
  public void clear(List<StoredFile> old, List<FinishedUpload> files, Fence fence)
      throws IOException {
    if (hasOldMarker() && areUnchanged(old)) {
      // Files with new names may be there, if that marker has been written once more.
      Set<Location> oldNames = locationsOf(old);
      output.withdraw(
          files.stream().filter(file -> !oldNames.contains(file.upload().target())).toList());
      return;
    }
    deleteOtherMarker(fence);
    output.withdraw(files);
    delete(old, fence);
  }

  /** Deletes the maps' outputs that are kept here, but for those with these names. */
  public void keepOnly(Set<String> kept, Fence fence) throws IOException {
    delete(new KeptOutputs(output).otherThan(kept), fence);
  }

  /** A bucket's rules may have aborted an upload, and that must not cost the old result. */
  private void requireCompletable(List<FinishedUpload> files) throws IOException {
    if (hasOldMarker()) {
      output
          .batches()
          .forEach(
              files,
              file -> {
                // Without the marker, another coordinator may be completing the upload just now.
                if (!store.isPending(file.upload()) && !store.isInPlace(file) && hasOldMarker()) {
                  throw new CommitConflictException(
                      "Something else aborted the upload of "
                          + file.upload().target()
                          + ", so the earlier result stays.");
                }
              });
    }
  }

  private boolean hasOldMarker() throws IOException {
    return !base.equals(NOBODY) && writerOf(output).equals(base);
  }

  private boolean areUnchanged(List<StoredFile> files) throws IOException {
    return output
        .batches()
        .allMatch(files, file -> store.stat(file.location()).filter(file::isSameAs).isPresent());
  }

  private void deleteOldMarker(List<StoredFile> old, Fence fence) throws IOException {
    Optional<byte[]> content = store.get(marker);
    try {
      deleteOtherMarker(fence);
    } catch (PermissionDeniedException e) {
      // It must fail here, and not leave a commit that it can never finish.
      throw new CommitConflictException(
          Causes.describe(e) + " To replace a result, a job has to delete its files.");
    }
    if (fence.hasFailed()) {
      // Whoever gave up may have seen the marker still there, and so have left the old result.
      if (content.isPresent() && areUnchanged(old)) {
        store.create(marker, content.get());
      }
      throw new CommitConflictException("Another coordinator has given the commit up.");
    }
  }

  private void deleteOtherMarker(Fence fence) throws IOException {
    Optional<StoredFile> found = store.stat(marker);
    if (found.isPresent() && !output.isPublished()) {
      delete(List.of(found.get()), fence);
    }
  }

  private void delete(List<StoredFile> files, Fence fence) throws IOException {
    if (!files.isEmpty()) {
      fence.check();
      output.batches().forEach(files, store::deleteIfUnchanged);
    }
  }

  /**
   * Returns the files that the marker lists, or refuses a folder in which they cannot give way to
   * these.
   */
  private List<StoredFile> oldFiles(List<FinishedUpload> files) throws IOException {
    Optional<SuccessMarker> result = output.marker();
    if (result.isPresent() && !result.get().job().uid().equals(base)) {
      throw new FatalException(output.replacedMeanwhile(result.get().job()));
    }
    Set<Location> targets = targetsOf(files);
    FolderContents contents = FolderContents.of(output, result, targets);
    Optional<String> obstacle = contents.describeStrays();
    if (obstacle.isEmpty()) {
      obstacle =
          store.obstacleToSwapping(output.location(), locationsOf(contents.listed()), targets);
    }
    if (obstacle.isPresent()) {
      throw new FatalException(
          "The output %s cannot be replaced, since %s. Move that away, or choose another output path."
              .formatted(output.location(), obstacle.get()));
    }
    return contents.listed();
  }

  private static Set<Location> locationsOf(List<StoredFile> files) {
    return files.stream().map(StoredFile::location).collect(Collectors.toSet());
  }

  private static Set<Location> targetsOf(List<FinishedUpload> files) {
    return files.stream().map(file -> file.upload().target()).collect(Collectors.toSet());
  }
}
