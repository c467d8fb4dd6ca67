package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Upload;

/** A file can never appear, because its upload is gone or something else has taken its name. */
public final class CommitConflictException extends FatalException {
  private static final long serialVersionUID = 1;

  public CommitConflictException(String message) {
    super(message);
  }

  CommitConflictException(Upload upload) {
    this("Something else aborted the upload of " + upload.target() + ", or wrote a file there.");
  }
}
