package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.model.failure.FatalException;

/** The job's keys, or its user on a disk, lack a right. */
public final class PermissionDeniedException extends FatalException {
  private static final long serialVersionUID = 1;

  public PermissionDeniedException(String message) {
    super(message);
  }
}
