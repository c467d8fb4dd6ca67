package io.kubemapreduce.runtime.model.file;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An upload that has all of its bytes.
 *
 * @param parts what the store needs to complete it and to know its file: in S3 the parts' ETags,
 *     and on a disk the file's version
 * @param part null for a file that is not the engine's part file
 */
public record FinishedUpload(Upload upload, long size, List<String> parts, @Nullable Part part) {
  public FinishedUpload(Upload upload, long size, List<String> parts) {
    this(upload, size, parts, null);
  }

  public FinishedUpload as(@Nullable Part given) {
    return new FinishedUpload(upload, size, parts, given);
  }
}
