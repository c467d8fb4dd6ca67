package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import java.io.IOException;
import java.util.Arrays;

/**
 * A buffer in which equal keys meet in a hash table and are folded at once, so that only distinct
 * keys are partitioned and sorted.
 *
 * <p>The table is open-addressed, at most half full, with two longs to a slot: the key's {@link
 * Bytes#prefix}, then its hash above its address plus one. So a key of up to seven bytes, as most
 * words are, is compared without leaving the slot.
 *
 * <p>Where few keys repeat, the table costs more than it saves. It then steps aside, and equal keys
 * are folded once the sort has brought them together. It returns if that shows many repeats after
 * all.
 */
class FoldingBuffer extends SortBuffer {
  private static final int FIRST_SLOTS = 16;
  private static final long HASH_BITS = 0xFFFFFFFF00000000L;

  /**
   * The table is judged by what it does with this much memory, which is when its slots have left
   * the cache.
   */
  private static final long TRIAL_BYTES = 32 << 20;

  private static final double MIN_RECORDS_PER_KEY_IN_TRIAL = 1.3;
  private static final int MIN_RECORDS_PER_KEY_TO_RETURN = 2;

  private enum Table {
    ON_TRIAL,
    ASIDE,
    IN_USE
  }

  private final long trialBytes;
  private final Fold fold;
  private final RecordView held = new RecordView();
  private final ByteSource earlier = new ByteSource();
  private final ByteSource later = new ByteSource();
  private final ByteSink folded = new ByteSink();
  private final ByteSink moved = new ByteSink();
  private long[] table = new long[2 * FIRST_SLOTS];
  private int keys;
  private Table use = Table.ON_TRIAL;
  private long trialRecords;

  FoldingBuffer(SortSpace space, Fold fold) {
    super(space.withOrder(null));
    this.fold = fold;
    trialBytes = Math.min(TRIAL_BYTES, space.memory().limitBytes() / 2);
  }

  @Override
  final void addAll(RecordBatch batch) {
    if (use == Table.ASIDE) {
      for (int i = 0; i < batch.count(); i++) {
        super.add(batch.bytes(), batch.start(i), batch.keyLength(i), batch.valueLength(i));
      }
      return;
    }
    foldAll(batch);
    if (use == Table.ON_TRIAL) {
      trialRecords += batch.count();
      if (neededBytes() >= trialBytes) {
        use =
            (double) trialRecords >= MIN_RECORDS_PER_KEY_IN_TRIAL * keys()
                ? Table.IN_USE
                : Table.ASIDE;
      }
      if (use == Table.ASIDE) {
        drain();
      }
    }
  }

  void foldAll(RecordBatch batch) {
    super.addAll(batch);
  }

  /** Returns how many keys the table holds. */
  int keys() {
    return keys;
  }

  @Override
  void add(byte[] bytes, int start, int keyLength, int valueLength) {
    long prefix = Bytes.prefix(bytes, start, keyLength);
    long hashBits = (long) Bytes.hash(prefix, bytes, start, keyLength) << 32;
    int slot = firstSlot(hashBits);
    for (long entry; (entry = table[slot + 1]) != 0; slot = nextSlot(slot)) {
      if (table[slot] == prefix && (entry & HASH_BITS) == hashBits) {
        arena.show(addressOf(entry), held);
        if (!Bytes.continues(prefix) || held.hasKey(bytes, start, keyLength)) {
          foldInto(slot, bytes, start, keyLength, valueLength);
          return;
        }
      }
    }
    table[slot] = prefix;
    table[slot + 1] = hashBits | (arena.add(bytes, start, keyLength, valueLength) + 1);
    if (++keys * 4 > table.length) {
      grow();
    }
  }

  /**
   * Counts a key's share of the table at its emptiest, so that there is room to double it. With the
   * table aside, each two records may yet be folded into a third.
   */
  @Override
  long neededBytes() {
    return super.neededBytes()
        + (use == Table.ASIDE ? arena.heldBytes() / 2 : 0)
        + (long) keys * (8 * Long.BYTES + 8 + RadixSorter.BYTES_PER_RECORD);
  }

  @Override
  final int[] sort(KeyPartitioner partitioner, int partitions) throws IOException {
    drain();
    if (use != Table.ASIDE) {
      return super.sort(partitioner, partitions);
    }
    RadixSorter sorter = newSorter();
    int[] ends = sorter.sort(partitioner, partitions, null);
    int records = ends[partitions - 1];
    new TieFolder(arena, addresses(), fold).fold(sorter, ends);
    if (records >= MIN_RECORDS_PER_KEY_TO_RETURN * ends[partitions - 1]) {
      use = Table.IN_USE;
    }
    return ends;
  }

  /** Moves the table's records to those that are to be sorted. */
  void drain() {
    for (int slot = 0; slot < table.length; slot += 2) {
      if (table[slot + 1] != 0) {
        list(addressOf(table[slot + 1]));
      }
    }
    Arrays.fill(table, 0);
    keys = 0;
  }

  private void foldInto(int slot, byte[] bytes, int start, int keyLength, int valueLength) {
    if (held.valueLength() >= Fold.MAX_VALUE_BYTES) {
      list(addressOf(table[slot + 1]));
      repoint(slot, arena.add(bytes, start, keyLength, valueLength));
      return;
    }
    folded.clear();
    fold.apply(
        earlier.reset(held.bytes(), held.valueStart(), held.valueLength()),
        later.reset(bytes, start + keyLength, valueLength),
        folded);
    if (folded.length() == held.valueLength()) {
      System.arraycopy(folded.array(), 0, held.bytes(), held.valueStart(), folded.length());
    } else {
      moved.clear();
      moved.write(bytes, start, keyLength);
      moved.write(folded.array(), 0, folded.length());
      repoint(slot, arena.add(moved.array(), 0, keyLength, folded.length()));
    }
  }

  private void repoint(int slot, int address) {
    table[slot + 1] = (table[slot + 1] & HASH_BITS) | (address + 1);
  }

  private void grow() {
    long[] old = table;
    table = new long[old.length * 2];
    for (int from = 0; from < old.length; from += 2) {
      if (old[from + 1] != 0) {
        int slot = firstSlot(old[from + 1]);
        while (table[slot + 1] != 0) {
          slot = nextSlot(slot);
        }
        table[slot] = old[from];
        table[slot + 1] = old[from + 1];
      }
    }
  }

  private int firstSlot(long entry) {
    return (int) (entry >>> 32) << 1 & (table.length - 1);
  }

  private int nextSlot(int slot) {
    return (slot + 2) & (table.length - 1);
  }

  private static int addressOf(long entry) {
    return (int) entry - 1;
  }
}
