package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import java.io.InterruptedIOException;

/** Sorts records' addresses, stably, in a {@link KeyOrder}. It is a merge sort. */
final class ComparingSorter {
  private final Arena arena;
  private final KeyOrder order;
  private final int[] addresses;
  private final int[] spare;
  private final Counters counters;
  private final RecordView left = new RecordView();
  private final RecordView right = new RecordView();

  ComparingSorter(Arena arena, KeyOrder order, int[] addresses, int[] spare, Counters counters) {
    this.counters = counters;
    this.arena = arena;
    this.order = order;
    this.addresses = addresses;
    this.spare = spare;
  }

  void sort(int start, int end) throws InterruptedIOException {
    if (end - start < 2) {
      return;
    }
    int middle = (start + end) >>> 1;
    sort(start, middle);
    sort(middle, end);
    if (end - start >= RadixSorter.LARGE_RANGE) {
      counters.noteProgressOrStop();
    }
    if (!isAfter(addresses[middle - 1], addresses[middle])) {
      return;
    }
    System.arraycopy(addresses, start, spare, start, middle - start);
    int next = start;
    int fromRight = middle;
    for (int fromLeft = start; fromLeft < middle; ) {
      addresses[next++] =
          fromRight < end && isAfter(spare[fromLeft], addresses[fromRight])
              ? addresses[fromRight++]
              : spare[fromLeft++];
    }
  }

  private boolean isAfter(int one, int other) {
    arena.show(one, left);
    arena.show(other, right);
    return order.compare(left, right) > 0;
  }
}
