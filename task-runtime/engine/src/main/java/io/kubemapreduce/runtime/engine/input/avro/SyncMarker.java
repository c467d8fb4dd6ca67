package io.kubemapreduce.runtime.engine.input.avro;

import java.io.IOException;
import java.io.InputStream;

/** The 16 bytes that follow a file's header and each of its blocks. */
record SyncMarker(long high, long low) {
  static final int BYTES = 16;

  /** Reads to the end of the first marker, if it starts within so many bytes. */
  boolean skipPast(InputStream in, long withinBytes) throws IOException {
    long seenHigh = 0;
    long seenLow = 0;
    for (long count = 1; count - BYTES < withinBytes; count++) {
      int next = in.read();
      if (next < 0) {
        return false;
      }
      seenHigh = seenHigh << Byte.SIZE | seenLow >>> (Long.SIZE - Byte.SIZE);
      seenLow = seenLow << Byte.SIZE | next;
      if (seenLow == low && seenHigh == high && count >= BYTES) {
        return true;
      }
    }
    return false;
  }
}
