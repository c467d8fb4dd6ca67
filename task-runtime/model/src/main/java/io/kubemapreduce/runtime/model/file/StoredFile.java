package io.kubemapreduce.runtime.model.file;

import io.kubemapreduce.runtime.model.failure.FatalException;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when listed.
 *
 * @param version lets its store tell whether the file has changed since; in S3, the ETag
 * @param changeMicros on a disk, when the file was last changed in any way. No program can set
 *     this, as it can the modification time. A rename moves it too, so it is no part of the
 *     version.
 */
public record StoredFile(
    Location location, long size, String version, @Nullable Long changeMicros) {
  public StoredFile(Location location, long size, String version) {
    this(location, size, version, null);
  }

  /** Whether another listing shows the same content. */
  public boolean isSameAs(StoredFile other) {
    return size == other.size && version.equals(other.version);
  }

  public FatalException changed() {
    return new FatalException(
        "The input " + location + " was changed or deleted while the job ran.");
  }
}
