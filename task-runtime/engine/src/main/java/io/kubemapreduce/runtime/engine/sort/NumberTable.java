package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.api.ByteSink;
import java.util.stream.IntStream;

/**
 * A hash table that holds short keys and their numbers in its slots, so that a fold costs one cache
 * miss at most.
 *
 * <p>A slot is three longs: the key's first eight bytes; its next seven, above its length plus one;
 * and the value. Keys are padded with zeros. Probing is linear.
 */
final class NumberTable {
  static final int MAX_KEY_BYTES = 15;

  private static final int SLOT_LONGS = 3;
  private static final int FIRST_SLOTS = 16;
  private static final double MAX_LOAD = 0.7;
  private static final long SCRAMBLER = 0xD6E8FEB86659FD93L;

  /** By a key's length, the bits of its first and second long that are its own. */
  private static final long[] HEAD_MASKS = masks(0);

  private static final long[] TAIL_MASKS = masks(Long.BYTES);

  /** Takes a record that leaves the table. */
  @FunctionalInterface
  interface Outlet {
    void accept(byte[] bytes, int start, int keyLength, int valueLength);
  }

  private final long[] heads = new long[RecordBatch.MAX_RECORDS];
  private final long[] tails = new long[RecordBatch.MAX_RECORDS];
  private final long[] values = new long[RecordBatch.MAX_RECORDS];
  private final int[] homes = new int[RecordBatch.MAX_RECORDS];
  private final ByteSink record = new ByteSink();
  private long[] slots = new long[SLOT_LONGS * FIRST_SLOTS];
  private int shift = Long.numberOfLeadingZeros(FIRST_SLOTS - 1);
  private int keys;

  /** Only keeps the compiler from dropping the loads that warm the cache. */
  @SuppressWarnings("UnusedVariable")
  private long warmed;

  /** Folds in the records that fit, and passes the others on. */
  void addAll(RecordBatch batch, NumberFold fold, Outlet unfit, Outlet displaced) {
    while (keys + batch.count() > MAX_LOAD * slots.length / SLOT_LONGS) {
      grow();
    }
    int count = gather(batch, fold.valueBytes(), unfit);
    long sum = 0;
    for (int i = 0; i < count; i++) {
      // A search may go on to the next slot's key, in another cache line.
      sum += slots[homes[i]] + slots[Math.min(homes[i] + SLOT_LONGS + 1, slots.length - 1)];
    }
    warmed = sum;
    for (int i = 0; i < count; i++) {
      int slot = find(homes[i], heads[i], tails[i]);
      if (slots[slot + 1] == 0) {
        put(slot, heads[i], tails[i], values[i]);
        keys++;
      } else {
        long folded = fold.fold(slots[slot + 2], values[i]);
        if (folded == NumberFold.NOT_FOLDED) {
          emit(slot, fold.valueBytes(), displaced);
          folded = values[i];
        }
        slots[slot + 2] = folded;
      }
    }
  }

  int keys() {
    return keys;
  }

  /** Passes every record on, and keeps the room. */
  void drain(int valueBytes, Outlet out) {
    for (int slot = 0; keys > 0; slot += SLOT_LONGS) {
      if (slots[slot + 1] != 0) {
        emit(slot, valueBytes, out);
        slots[slot + 1] = 0;
        keys--;
      }
    }
  }

  private int gather(RecordBatch batch, int valueBytes, Outlet unfit) {
    byte[] bytes = batch.bytes();
    int count = 0;
    for (int i = 0; i < batch.count(); i++) {
      int start = batch.start(i);
      int keyLength = batch.keyLength(i);
      if (keyLength > MAX_KEY_BYTES || batch.valueLength(i) != valueBytes) {
        unfit.accept(bytes, start, keyLength, batch.valueLength(i));
        continue;
      }
      long head = Bytes.longAt(bytes, start) & HEAD_MASKS[keyLength];
      long tail =
          (Bytes.longAt(bytes, start + Long.BYTES) & TAIL_MASKS[keyLength]) | (keyLength + 1);
      heads[count] = head;
      tails[count] = tail;
      values[count] =
          Bytes.longAt(bytes, start + keyLength) >>> (Long.SIZE - Byte.SIZE * valueBytes);
      homes[count++] = homeOf(head, tail);
    }
    return count;
  }

  /**
   * The two halves are scrambled side by side, since each multiplication in a row delays the
   * lookup.
   */
  private int homeOf(long head, long tail) {
    long both = Bytes.mix(head) + Long.rotateLeft(tail * SCRAMBLER, Integer.SIZE);
    return SLOT_LONGS * (int) ((both * SCRAMBLER) >>> shift);
  }

  /** Returns the key's slot, or the empty one where it belongs. */
  private int find(int home, long head, long tail) {
    int slot = home;
    while (((slots[slot] ^ head) | (slots[slot + 1] ^ tail)) != 0 && slots[slot + 1] != 0) {
      slot = slot + SLOT_LONGS == slots.length ? 0 : slot + SLOT_LONGS;
    }
    return slot;
  }

  private void put(int slot, long head, long tail, long value) {
    slots[slot] = head;
    slots[slot + 1] = tail;
    slots[slot + 2] = value;
  }

  private void emit(int slot, int valueBytes, Outlet out) {
    int keyLength = (byte) slots[slot + 1] - 1;
    record.clear();
    record.writeLong(slots[slot]);
    record.writeLong(slots[slot + 1]);
    record.truncate(keyLength);
    record.writeLong(slots[slot + 2] << (Long.SIZE - Byte.SIZE * valueBytes));
    out.accept(record.array(), 0, keyLength, valueBytes);
  }

  private void grow() {
    long[] old = slots;
    slots = new long[old.length * 2];
    shift--;
    for (int from = 0; from < old.length; from += SLOT_LONGS) {
      if (old[from + 1] != 0) {
        put(
            find(homeOf(old[from], old[from + 1]), old[from], old[from + 1]),
            old[from],
            old[from + 1],
            old[from + 2]);
      }
    }
  }

  private static long[] masks(int skippedBytes) {
    return IntStream.rangeClosed(0, MAX_KEY_BYTES)
        .map(length -> Math.max(0, length - skippedBytes))
        .mapToLong(own -> own >= Long.BYTES ? -1L : ~(-1L >>> (Byte.SIZE * own)))
        .toArray();
  }
}
