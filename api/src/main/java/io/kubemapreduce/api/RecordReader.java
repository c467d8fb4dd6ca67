package io.kubemapreduce.api;

import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * An input format of your own. Each file gets a new instance, made with the constructor that has no
 * arguments, and is read from its start by one task.
 */
@FunctionalInterface
public interface RecordReader<R> {
  /**
   * Returns the next record, or null at the end.
   *
   * @param file the file's bytes, decompressed and buffered; the same stream in every call
   */
  @Nullable R read(InputStream file) throws Exception;
}
