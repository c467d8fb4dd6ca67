package io.kubemapreduce.runtime.storage.commit;

import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The results of a loop's rounds that are kept in the store, where no lost node takes them along.
 * They lie in the job's work folder, so its end deletes them.
 */
public record SavedRounds(OutputFolder output) {
  private static final String PREFIX = "round-";

  public static boolean holds(Upload upload) {
    return upload.target().name().startsWith(PREFIX)
        && upload.target().parent().parent().name().equals(OutputFolder.PRIVATE_FOLDER);
  }

  public Upload begin(AttemptId attempt) throws IOException {
    return output.store().begin(fileOf(attempt), output.workFolder());
  }

  /**
   * Sends a run and makes it appear. The journal must have the upload, so that it cannot appear
   * after the job's end.
   */
  public void write(Upload upload, Path run, Scratch scratch) throws IOException {
    try (UploadStream stream = output.store().write(upload, scratch)) {
      Files.copy(run, stream);
      output.store().complete(stream.finish());
    } catch (CommitConflictException e) {
      throw new IOException("the round could not be saved: " + Causes.describe(e), e);
    }
  }

  /** Copies an attempt's run to a file, unless it is gone. */
  public void read(AttemptId attempt, Path target) throws IOException {
    Optional<StoredFile> file = output.store().stat(fileOf(attempt));
    if (file.isPresent()) {
      try (InputStream run = output.store().read(file.get(), 0, file.get().size())) {
        Files.copy(run, target);
      }
    }
  }

  public void release(OutputRelease release) throws IOException {
    output.deleteWorkFiles(
        PREFIX,
        name ->
            name.startsWith(PREFIX)
                && release.covers(AttemptId.parse(name.substring(PREFIX.length()))));
  }

  private Location fileOf(AttemptId attempt) {
    return output.workFolder().child(PREFIX + attempt);
  }
}
