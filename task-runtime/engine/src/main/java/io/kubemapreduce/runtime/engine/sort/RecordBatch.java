package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.api.ByteSink;

/**
 * A few hundred records, end to end. Handling them together lets the processor wait for many cache
 * misses at once.
 */
final class RecordBatch {
  static final int MAX_RECORDS = 256;

  /** So many bytes can be read past any record's start. */
  static final int READABLE_BYTES = 3 * Long.BYTES;

  private ByteSink sink = new ByteSink();
  private final int maxBytes;

  /** Each record's start and the end of its key, and last the end of them all. */
  private final int[] marks = new int[2 * MAX_RECORDS + 1];

  private int count;

  RecordBatch(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Returns where to append the next record, without any that was begun and not ended. */
  ByteSink begin() {
    sink.truncate(marks[2 * count]);
    return sink;
  }

  /**
   * Takes the index in the sink at which the record's key ends. Returns whether the batch is full.
   */
  boolean end(int keyEnd) {
    marks[2 * count + 1] = keyEnd;
    marks[2 * ++count] = sink.length();
    return count == MAX_RECORDS || sink.length() >= maxBytes;
  }

  byte[] bytes() {
    sink.reserve(READABLE_BYTES);
    return sink.array();
  }

  int count() {
    return count;
  }

  int totalBytes() {
    return marks[2 * count];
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
  }

  void clear() {
    count = 0;
  }

  /** Gives up the room of an empty batch, which a large record has left. */
  void shrink() {
    sink = new ByteSink();
  }
}
