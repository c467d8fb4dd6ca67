package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Holds records until they are sorted and spilled. */
class SortBuffer {
  /** An address in a list that doubles, and its share of the sorter's arrays. */
  static final int INDEX_BYTES_PER_RECORD = 8 + RadixSorter.BYTES_PER_RECORD;

  final Arena arena;
  private final @Nullable KeyOrder order;
  private final Counters counters;
  private int[] addresses = new int[16];
  private int count;
  private final RecordView record = new RecordView();

  SortBuffer(SortSpace space) {
    order = space.order();
    counters = space.counters();
    arena = new Arena(space.memory());
  }

  void addAll(RecordBatch batch) {
    byte[] bytes = batch.bytes();
    for (int i = 0; i < batch.count(); i++) {
      add(bytes, batch.start(i), batch.keyLength(i), batch.valueLength(i));
    }
  }

  void add(byte[] bytes, int start, int keyLength, int valueLength) {
    list(arena.add(bytes, start, keyLength, valueLength));
  }

  /** Returns the memory that is held, and that sorting will take. */
  long neededBytes() {
    return arena.heldBytes() + (long) count * INDEX_BYTES_PER_RECORD;
  }

  /** Puts the {@link #addresses} in order, and returns the index at which each partition ends. */
  int[] sort(KeyPartitioner partitioner, int partitions) throws IOException {
    return newSorter().sort(partitioner, partitions, order);
  }

  final RadixSorter newSorter() {
    return new RadixSorter(arena, addresses, count, counters);
  }

  /** Writes what has been sorted, as often as it is asked to. */
  void writeTo(RunWriter run, int[] partitionEnds) throws IOException {
    int next = 0;
    for (int end : partitionEnds) {
      for (; next < end; next = Math.min(end, next + Arena.WARMED_RECORDS)) {
        write(next, Math.min(end, next + Arena.WARMED_RECORDS), run);
      }
      run.endPartition();
    }
  }

  final int[] addresses() {
    return addresses;
  }

  final void clear() {
    arena.clear();
    count = 0;
  }

  /**
   * Makes a record in the arena part of the next spill. Equal keys keep the order of these calls.
   */
  final void list(int address) {
    if (count == addresses.length) {
      addresses = Arrays.copyOf(addresses, count * 2);
    }
    addresses[count++] = address;
  }

  private void write(int from, int to, RunWriter run) throws IOException {
    arena.warm(addresses, from, to);
    for (int i = from; i < to; i++) {
      arena.show(addresses[i], record);
      record.copyTo(run);
    }
  }
}
