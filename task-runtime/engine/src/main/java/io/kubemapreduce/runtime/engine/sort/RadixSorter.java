package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import java.io.InterruptedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sorts records' addresses, stably, by partition and then by key.
 *
 * <p>Beside each address stands a {@link Bytes#prefix} of its key, so that the passes run over two
 * flat arrays and never touch the records. A range is dealt out by the first eight bits in which
 * its prefixes differ. Once they are all equal, they are reloaded from seven bytes further on.
 * Ranges wait on a stack of their own, because keys can be longer than the call stack is deep.
 */
final class RadixSorter {
  /** Two prefixes and a spare address. */
  static final int BYTES_PER_RECORD = 2 * Long.BYTES + Integer.BYTES;

  /** A range of so many records counts as progress, and may be stopped. */
  static final int LARGE_RANGE = 1 << 12;

  private static final int INSERTION_SORT_LIMIT = 48;
  private static final int DIGITS = 256;

  private final Arena arena;
  private final int[] addresses;
  private final Counters counters;
  private final long[] prefixes;
  private final int[] spareAddresses;
  private final long[] sparePrefixes;
  private final int[] bounds = new int[DIGITS + 1];
  private final RecordView record = new RecordView();
  private final RecordView previous = new RecordView();
  private int[] stack = new int[3 * DIGITS];
  private int stackSize;

  RadixSorter(Arena arena, int[] addresses, int count, Counters counters) {
    this.counters = counters;
    this.arena = arena;
    this.addresses = addresses;
    prefixes = new long[count];
    spareAddresses = new int[count];
    sparePrefixes = new long[count];
  }

  /** Sorts the addresses in place, and returns the index at which each partition ends. */
  int[] sort(KeyPartitioner partitioner, int partitions, @Nullable KeyOrder order)
      throws InterruptedIOException {
    int[] ends = dealByPartition(partitioner, partitions);
    int start = 0;
    for (int end : ends) {
      if (order != null) {
        new ComparingSorter(arena, order, addresses, spareAddresses, counters).sort(start, end);
      } else if (!isInOrder(start, end)) {
        push(start, end, 0);
      }
      while (stackSize > 0) {
        stackSize -= 3;
        sortRange(stack[stackSize], stack[stackSize + 1], stack[stackSize + 2]);
      }
      start = end;
    }
    return ends;
  }

  /**
   * After the sort, says whether a record may have the key of the one before it, without a look at
   * either.
   */
  boolean mayTie(int index) {
    return prefixes[index] == prefixes[index - 1];
  }

  private int[] dealByPartition(KeyPartitioner partitioner, int partitions) {
    int count = prefixes.length;
    int[] next = new int[partitions + 1];
    for (int i = 0; i < count; i++) {
      arena.show(addresses[i], record);
      int partition =
          partitions == 1
              ? 0
              : partitioner.partition(
                  record.bytes(), record.keyStart(), record.keyLength(), partitions);
      sparePrefixes[i] = record.prefix(0);
      spareAddresses[i] = partition;
      next[partition + 1]++;
    }
    for (int partition = 0; partition < partitions; partition++) {
      next[partition + 1] += next[partition];
    }
    // Each partition number gives way to the record's new place, and each old prefix to its
    // address.
    for (int i = 0; i < count; i++) {
      spareAddresses[i] = next[spareAddresses[i]]++;
      prefixes[spareAddresses[i]] = sparePrefixes[i];
      sparePrefixes[i] = addresses[i];
    }
    for (int i = 0; i < count; i++) {
      addresses[spareAddresses[i]] = (int) sparePrefixes[i];
    }
    return Arrays.copyOf(next, partitions);
  }

  /** What a combiner writes usually is. Other input shows at once that it is not. */
  private boolean isInOrder(int start, int end) {
    for (int i = start + 1; i < end; i++) {
      int order = Long.compareUnsigned(prefixes[i - 1], prefixes[i]);
      if (order == 0 && Bytes.continues(prefixes[i])) {
        arena.show(addresses[i - 1], previous);
        arena.show(addresses[i], record);
        order = previous.compareKeys(record);
      }
      if (order > 0) {
        return false;
      }
    }
    return true;
  }

  /** Sorts a range whose keys agree in their first {@code depth} bytes, or pushes its pieces. */
  private void sortRange(int start, int end, int depth) throws InterruptedIOException {
    if (end - start <= INSERTION_SORT_LIMIT) {
      insertionSort(start, end);
      descendIntoTies(start, end, depth);
      return;
    }
    if (end - start >= LARGE_RANGE) {
      counters.noteProgressOrStop();
    }
    long differing = 0;
    for (int i = start + 1; i < end; i++) {
      differing |= prefixes[i] ^ prefixes[start];
    }
    if (differing == 0) {
      descend(start, end, depth);
    } else {
      dealByDigit(start, end, depth, Math.max(0, 56 - Long.numberOfLeadingZeros(differing)));
    }
  }

  private void dealByDigit(int start, int end, int depth, int shift) {
    Arrays.fill(bounds, 0);
    for (int i = start; i < end; i++) {
      bounds[((int) (prefixes[i] >>> shift) & (DIGITS - 1)) + 1]++;
    }
    bounds[0] = start;
    for (int digit = 0; digit < DIGITS; digit++) {
      bounds[digit + 1] += bounds[digit];
      push(bounds[digit], bounds[digit + 1], depth);
    }
    for (int i = start; i < end; i++) {
      int place = bounds[(int) (prefixes[i] >>> shift) & (DIGITS - 1)]++;
      sparePrefixes[place] = prefixes[i];
      spareAddresses[place] = addresses[i];
    }
    System.arraycopy(sparePrefixes, start, prefixes, start, end - start);
    System.arraycopy(spareAddresses, start, addresses, start, end - start);
  }

  private void insertionSort(int start, int end) {
    for (int i = start + 1; i < end; i++) {
      long prefix = prefixes[i];
      int address = addresses[i];
      int place = i;
      for (; place > start && Long.compareUnsigned(prefixes[place - 1], prefix) > 0; place--) {
        prefixes[place] = prefixes[place - 1];
        addresses[place] = addresses[place - 1];
      }
      prefixes[place] = prefix;
      addresses[place] = address;
    }
  }

  /** Ties are mostly of a few records, so the whole range is warmed for the first. */
  private void descendIntoTies(int start, int end, int depth) {
    boolean isWarm = false;
    int tieStart = start;
    for (int i = start + 1; i <= end; i++) {
      if (i < end && prefixes[i] == prefixes[tieStart]) {
        continue;
      }
      if (i - tieStart > 1 && Bytes.continues(prefixes[tieStart])) {
        if (!isWarm) {
          arena.warm(addresses, tieStart, end);
          isWarm = true;
        }
        loadPrefixes(tieStart, i, depth + Bytes.PREFIX_BYTES);
        push(tieStart, i, depth + Bytes.PREFIX_BYTES);
      }
      tieStart = i;
    }
  }

  /** Goes on to the next bytes of a range whose prefixes are equal, unless its keys end here. */
  private void descend(int start, int end, int depth) {
    if (!Bytes.continues(prefixes[start])) {
      return;
    }
    for (int from = start; from < end; from += Arena.WARMED_RECORDS) {
      int to = Math.min(end, from + Arena.WARMED_RECORDS);
      arena.warm(addresses, from, to);
      loadPrefixes(from, to, depth + Bytes.PREFIX_BYTES);
    }
    push(start, end, depth + Bytes.PREFIX_BYTES);
  }

  private void loadPrefixes(int start, int end, int depth) {
    for (int i = start; i < end; i++) {
      arena.show(addresses[i], record);
      prefixes[i] = record.prefix(depth);
    }
  }

  private void push(int start, int end, int depth) {
    if (end - start < 2) {
      return;
    }
    if (stackSize == stack.length) {
      stack = Arrays.copyOf(stack, stackSize * 2);
    }
    stack[stackSize++] = start;
    stack[stackSize++] = end;
    stack[stackSize++] = depth;
  }
}
