package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.api.ByteSink;
import java.io.IOException;

/**
 * A few hundred records, end to end. Handling them together lets the processor wait for many cache
 * misses at once.
 */
public final class RecordBatch {
  static final int MAX_RECORDS = 256;

  /** So many bytes can be read past any record's start. */
  static final int READABLE_BYTES = 3 * Long.BYTES;

  /** Empties a batch. */
  @FunctionalInterface
  interface Outlet {
    void takeAll() throws IOException;
  }

  private ByteSink sink = new ByteSink();
  private final int maxBytes;
  private final Outlet outlet;

  /** Each record's start and the end of its key, and last the end of them all. */
  private final int[] marks = new int[2 * MAX_RECORDS + 1];

  private int count;
  private int totalBytes;

  RecordBatch(int maxBytes, Outlet outlet) {
    this.maxBytes = maxBytes;
    this.outlet = outlet;
  }

  /**
   * Returns where to append a record's key and then its value, which saves a copy. It holds the
   * earlier records, but for any that was begun and not ended.
   */
  public ByteSink begin() {
    if (sink.length() != totalBytes) {
      sink.truncate(totalBytes);
    }
    return sink;
  }

  /** Adds the record that was begun, given the index at which its key ends. */
  public void end(int keyEnd) throws IOException {
    int end = sink.length();
    int records = count + 1;
    marks[2 * records - 1] = keyEnd;
    marks[2 * records] = end;
    count = records;
    totalBytes = end;
    if (records == MAX_RECORDS || end >= maxBytes) {
      outlet.takeAll();
    }
  }

  byte[] bytes() {
    sink.reserve(READABLE_BYTES);
    return sink.array();
  }

  int count() {
    return count;
  }

  int totalBytes() {
    return totalBytes;
  }

  int start(int record) {
    return marks[2 * record];
  }

  int keyLength(int record) {
    return marks[2 * record + 1] - marks[2 * record];
  }

  int valueLength(int record) {
    return marks[2 * record + 2] - marks[2 * record + 1];
  }

  void dropLast() {
    count--;
    totalBytes = start(count);
  }

  void clear() {
    count = 0;
    totalBytes = 0;
    sink.clear();
  }

  /** Gives up the room of an empty batch, which a large record has left. */
  void shrink() {
    sink = new ByteSink();
  }
}
