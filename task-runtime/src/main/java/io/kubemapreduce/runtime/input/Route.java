package io.kubemapreduce.runtime.input;

import io.kubemapreduce.runtime.task.Tally;
import java.io.IOException;
import java.io.InputStream;

/** One way to a file's bytes. */
@FunctionalInterface
interface Route {
  /**
   * Some bytes of the file.
   *
   * @param source the counter of bytes that came this way
   */
  record Stretch(InputStream bytes, long endBytes, Tally source) {}

  /** Returns the range, or a part of it that starts at its start. */
  Stretch read(long start, long end) throws IOException;
}
