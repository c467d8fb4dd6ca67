package io.kubemapreduce.runtime.sort;

import java.nio.file.Path;

/** The blocks of one sorted partition: a range of a file. */
public record Segment(Path file, long startBytes, long endBytes) {
  public Segment {
    if (startBytes < 0 || endBytes < startBytes) {
      throw new IllegalArgumentException("bad segment: " + startBytes + ".." + endBytes);
    }
  }

  public long length() {
    return endBytes - startBytes;
  }
}
