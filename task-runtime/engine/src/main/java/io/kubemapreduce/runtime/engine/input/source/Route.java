package io.kubemapreduce.runtime.engine.input.source;

import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.Chunk;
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
  record Stretch(InputStream bytes, long endBytes, EngineCounter source) {}

  /** Returns the range, or a part of it that starts at its start. */
  Stretch read(long start, long end) throws IOException;

  /** As {@link FileRanges#noteRead}. Only a cache cares. */
  default void noteRead(Chunk chunk) {}
}
