package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.storage.UploadStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** Where a task's files go. */
public interface FileTarget {
  int COPY_BYTES = 256 << 10;

  /**
   * Begins the file at a path within the output. It throws {@link FatalException} if the task may
   * have none.
   */
  UploadStream open(String name) throws IOException;

  /** Writes a file whose content lies on the disk. */
  default FinishedUpload copy(String name, Path file) throws IOException {
    try (UploadStream stream = open(name);
        InputStream content = Files.newInputStream(file)) {
      IOUtils.copyLarge(content, stream, new byte[COPY_BYTES]);
      return stream.finish();
    }
  }

  /** Refuses the file of a named output that must not be there. */
  default void checkNamed(String name) throws IOException {}
}
