package io.kubemapreduce.runtime.engine.input.format;

import io.kubemapreduce.api.ByteSink;
import java.io.IOException;

/** Moves over the records of one chunk. */
public interface ChunkReader {
  /** Moves to the next record, at first to the first. Returns false at the end. */
  boolean next() throws IOException;

  /** Returns the record's key, as a Java mapper gets it. */
  Object key();

  /** Returns the record, as a Java mapper gets it. */
  Object value();

  /** Appends the record as a script gets it, without the line feed. */
  void writeLine(ByteSink out);

  /** Says where in its file the record is, such as "byte 120". */
  String place();
}
