package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.storage.PermissionDeniedException;
import io.kubemapreduce.runtime.storage.Store;
import java.io.IOException;

/** Remembers uploads. S3 cannot be relied on to list them, and a forgotten one is never freed. */
@FunctionalInterface
public interface UploadRegistry {
  /** Returns once the upload is on record. */
  void register(Upload upload) throws IOException;

  /** Returns an upload that has just begun once it is on record, and otherwise drops it. */
  default Upload registerOrAbort(Upload upload, Store store) throws IOException {
    try {
      register(upload);
      return upload;
    } catch (IOException e) {
      Thread.interrupted(); // The attempt is over either way, and the abort must get through.
      try {
        store.abort(upload);
      } catch (PermissionDeniedException staysEmpty) {
        e.addSuppressed(staysEmpty);
      }
      throw e;
    }
  }
}
