package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.storage.UploadStream;
import java.io.IOException;

/** Where a task's files go. */
public interface FileTarget {
  /**
   * Begins the file at a path within the output. It throws {@link FatalException} if the task may
   * have none.
   */
  UploadStream open(String name) throws IOException;

  /** Refuses the file of a named output that must not be there. */
  default void checkNamed(String name) throws IOException {}
}
