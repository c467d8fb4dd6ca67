package io.kubemapreduce.runtime.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.sort.RecordView;

/**
 * Stores a script's line as a sort key with no value, so that byte order is the order by key and
 * then by value.
 *
 * <p>The first tab becomes 0, and the bytes 0 to 8 before it each go up by one, into the room that
 * the tab left. So a key sorts before any longer one, and the line can be restored exactly.
 */
final class LineCodec {
  private static final byte TAB = '\t';

  private LineCodec() {}

  /** Encodes a line in place. */
  static void encode(byte[] bytes, int start, int length) {
    for (int i = start; i < start + length; i++) {
      if (bytes[i] == TAB) {
        bytes[i] = 0;
        return;
      }
      if (bytes[i] >= 0 && bytes[i] < TAB) {
        bytes[i]++;
      }
    }
  }

  /** Appends the line that a record stands for, and returns the length of its key. */
  static int decode(RecordView record, ByteSink out) {
    int start = out.length();
    out.write(record.bytes(), record.keyStart(), record.keyLength());
    byte[] bytes = out.array();
    for (int i = start; i < out.length(); i++) {
      if (bytes[i] == 0) {
        bytes[i] = TAB;
        return i - start;
      }
      bytes[i] = restore(bytes[i]);
    }
    return record.keyLength();
  }

  /** Partitions an encoded line by its key, as {@link KeyPartitioner#HASH} would that key. */
  static int partition(byte[] bytes, int start, int length, int partitions) {
    int hash = 1;
    for (int i = start; i < start + length && bytes[i] != 0; i++) {
      hash = 31 * hash + restore(bytes[i]);
    }
    return (hash & Integer.MAX_VALUE) % partitions;
  }

  private static byte restore(byte encoded) {
    return encoded > 0 && encoded <= TAB ? (byte) (encoded - 1) : encoded;
  }
}
