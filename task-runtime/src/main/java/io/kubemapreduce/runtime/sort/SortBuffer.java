package io.kubemapreduce.runtime.sort;

import java.io.IOException;
import java.util.Arrays;

/** Holds records until they are sorted and spilled. */
class SortBuffer {
  /** An address in a list that doubles, and its share of the sorter's arrays. */
  private static final int INDEX_BYTES_PER_RECORD = 8 + RadixSorter.BYTES_PER_RECORD;

  final Arena arena;
  private int[] addresses = new int[16];
  private int count;

  SortBuffer(SortMemory memory) {
    arena = new Arena(memory);
  }

  void add(byte[] bytes, int start, int keyLength, int valueLength) {
    list(arena.add(bytes, start, keyLength, valueLength));
  }

  /** Returns the memory that is held, and that sorting will take. */
  long neededBytes() {
    return arena.heldBytes() + (long) count * INDEX_BYTES_PER_RECORD;
  }

  /** Writes the records in order, and empties the buffer. */
  void spill(KeyPartitioner partitioner, RunWriter run) throws IOException {
    int[] partitionEnds =
        new RadixSorter(arena, addresses, count).sort(partitioner, run.partitions());
    RecordView record = new RecordView();
    int next = 0;
    for (int end : partitionEnds) {
      for (; next < end; next++) {
        arena.show(addresses[next], record);
        record.copyTo(run);
      }
      run.endPartition();
    }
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
}
