package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The blocks of one sorted partition: a range of a file.
 *
 * @param keys those that count. The first and the last block may have others.
 */
public record Segment(Path file, long startBytes, long endBytes, KeyRange keys) {
  public Segment {
    if (startBytes < 0 || endBytes < startBytes) {
      throw new IllegalArgumentException("bad segment: " + startBytes + ".." + endBytes);
    }
  }

  public Segment(Path file, long startBytes, long endBytes) {
    this(file, startBytes, endBytes, KeyRange.ALL);
  }

  public long length() {
    return endBytes - startBytes;
  }

  /** Returns its records as they are stored. */
  public RecordCursor open() throws IOException {
    return new SegmentCursor(this);
  }
}
