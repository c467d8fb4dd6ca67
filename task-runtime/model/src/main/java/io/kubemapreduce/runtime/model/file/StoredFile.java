package io.kubemapreduce.runtime.model.file;

import io.kubemapreduce.runtime.model.failure.FatalException;

/**
 * A file as it was when listed.
 *
 * @param version lets its store tell whether the file has changed since; in S3, the ETag
 */
public record StoredFile(Location location, long size, String version) {

  public FatalException changed() {
    return new FatalException(
        "The input " + location + " was changed or deleted while the job ran.");
  }
}
