package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.runtime.model.file.Upload;
import java.io.IOException;

/** Remembers uploads. S3 cannot be relied on to list them, and a forgotten one is never freed. */
@FunctionalInterface
public interface UploadRegistry {
  /** Returns once the upload is on record. */
  void register(Upload upload) throws IOException;
}
