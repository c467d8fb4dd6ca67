package io.kubemapreduce.runtime.engine.sort;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A buffer for a combiner that cannot fold, but must be shown sorted records. Equal keys meet in a
 * hash table, so only each key's first record is sorted. The later ones are chained to it, and one
 * that repeats its predecessor is only counted. They come out as from a stable sort.
 *
 * <pre>
 * in the arena = record repeats:int32 next:int32     the address of the key's next record, or 0
 * in a slot    = hash:int32 last:int32               the address of the key's last record, plus one
 * </pre>
 *
 * <p>Probing is linear, and the table at most five eighths full.
 */
final class GroupingBuffer extends SortBuffer {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final int REPEATS = 0;
  private static final int NEXT = Integer.BYTES;
  private static final int TRAILER_BYTES = 2 * Integer.BYTES;
  private static final int FIRST_SLOTS = 16;
  private static final long HASH_BITS = 0xFFFFFFFF00000000L;

  /** A key's share of the table while that doubles. */
  private static final int TABLE_BYTES_PER_KEY = 5 * Long.BYTES;

  /** The table is given up if so many keys have come, and hardly any of them twice. */
  private static final int TRIAL_KEYS = 1 << 17;

  private final SortMemory memory;
  private final RecordView last = new RecordView();
  private final long[] hashes = new long[RecordBatch.MAX_RECORDS];
  private final int[] places = new int[RecordBatch.MAX_RECORDS];
  private final int[] candidates = new int[RecordBatch.MAX_RECORDS];
  private long[] slots = new long[FIRST_SLOTS];
  private int keys;
  private long records;

  /** Only keeps the compiler from dropping the loads that warm the cache. */
  @SuppressWarnings("UnusedVariable")
  private long warmed;

  GroupingBuffer(SortSpace space) {
    super(space);
    memory = space.memory();
  }

  @Override
  void addAll(RecordBatch batch) {
    if (keys >= TRIAL_KEYS && records - keys < keys / 16) {
      super.addAll(batch);
      return;
    }
    while (keys + batch.count() > slots.length / 8 * 5) {
      grow();
    }
    byte[] bytes = batch.bytes();
    for (int i = 0; i < batch.count(); i++) {
      hashes[i] = (long) Bytes.hashPadded(bytes, batch.start(i), batch.keyLength(i)) << 32;
    }
    warm(batch.count());
    for (int i = 0; i < batch.count(); i++) {
      group(hashes[i], places[i], bytes, batch.start(i), batch.keyLength(i), batch.valueLength(i));
    }
    records += batch.count();
  }

  /** Adds a record that the table does not hear of. */
  @Override
  void add(byte[] bytes, int start, int keyLength, int valueLength) {
    list(store(bytes, start, keyLength, valueLength));
  }

  @Override
  long neededBytes() {
    return super.neededBytes() + (long) keys * TABLE_BYTES_PER_KEY;
  }

  @Override
  int[] sort(KeyPartitioner partitioner, int partitions) throws IOException {
    slots = new long[FIRST_SLOTS];
    keys = 0;
    records = 0;
    return super.sort(partitioner, partitions);
  }

  @Override
  void writeTo(RunWriter run, int[] partitionEnds) throws IOException {
    int start = 0;
    for (int end : partitionEnds) {
      for (Cursor cursor = new Cursor(start, end); cursor.next(); ) {
        cursor.copyTo(run);
      }
      run.endPartition();
      start = end;
    }
  }

  /**
   * Sorts the records. Until the result is closed, which empties the buffer, other sorters get less
   * memory.
   */
  SortedPartitions sorted(KeyPartitioner partitioner, int partitions) throws IOException {
    int[] ends = sort(partitioner, partitions);
    memory.setAside(neededBytes());
    return new SortedPartitions() {
      @Override
      public boolean isEmpty(int partition) {
        return startOf(partition) == ends[partition];
      }

      @Override
      public RecordCursor open(int partition) {
        return new Cursor(startOf(partition), ends[partition]);
      }

      @Override
      public void close() {
        clear();
        memory.setAside(0);
      }

      private int startOf(int partition) {
        return partition == 0 ? 0 : ends[partition - 1];
      }
    };
  }

  /** Starts to load a batch's slots and then their records, so that the cache misses overlap. */
  private void warm(int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += slots[homeOf(hashes[i])];
    }
    warmed = sum;
    for (int i = 0; i < count; i++) {
      places[i] = find(hashes[i], homeOf(hashes[i]));
      candidates[i] = Math.max(0, addressOf(slots[places[i]]));
    }
    if (keys > 0) {
      arena.warm(candidates, 0, count);
    }
  }

  /** Returns the first slot from a given one on that has a hash, or is empty. */
  private int find(long hash, int from) {
    int slot = from;
    while ((slots[slot] & HASH_BITS) != hash && slots[slot] != 0) {
      slot = nextSlot(slot);
    }
    return slot;
  }

  private void group(
      long hash, int place, byte[] bytes, int start, int keyLength, int valueLength) {
    int slot = find(hash, place);
    for (; slots[slot] != 0; slot = find(hash, nextSlot(slot))) {
      arena.show(addressOf(slots[slot]), last);
      if (last.is(bytes, start, keyLength, valueLength)
          && read(last, REPEATS) < Integer.MAX_VALUE) {
        write(last, REPEATS, read(last, REPEATS) + 1);
        return;
      }
      if (last.hasKey(bytes, start, keyLength)) {
        break;
      }
    }
    int address = store(bytes, start, keyLength, valueLength);
    if (slots[slot] == 0) {
      list(address);
      keys++;
    } else {
      write(last, NEXT, address);
    }
    slots[slot] = hash | (address + 1);
  }

  private int store(byte[] bytes, int start, int keyLength, int valueLength) {
    return arena.add(bytes, start, keyLength, valueLength, TRAILER_BYTES);
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        int slot = homeOf(entry);
        while (slots[slot] != 0) {
          slot = nextSlot(slot);
        }
        slots[slot] = entry;
      }
    }
  }

  private int homeOf(long entry) {
    return (int) (entry >>> 32) & (slots.length - 1);
  }

  private int nextSlot(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  private static int addressOf(long entry) {
    return (int) entry - 1;
  }

  private static int read(RecordView record, int field) {
    return (int) INTS.get(record.bytes(), record.valueStart() + record.valueLength() + field);
  }

  private static void write(RecordView record, int field, int value) {
    INTS.set(record.bytes(), record.valueStart() + record.valueLength() + field, value);
  }

  /** Goes through a range of the sorted keys, and along the chain of each. */
  private final class Cursor extends RecordCursor {
    private final int end;
    private int nextKey;
    private int warmedEnd;
    private int repeatsLeft;
    private int nextInChain;

    Cursor(int start, int end) {
      this.end = end;
      nextKey = start;
      warmedEnd = start;
    }

    @Override
    public boolean next() {
      if (repeatsLeft > 0) {
        repeatsLeft--;
        return true;
      }
      if (nextInChain == 0 && nextKey == end) {
        return false;
      }
      arena.show(nextInChain != 0 ? nextInChain : takeKey(), this);
      repeatsLeft = read(this, REPEATS);
      nextInChain = read(this, NEXT);
      return true;
    }

    @Override
    public void close() {}

    private int takeKey() {
      if (nextKey == warmedEnd) {
        warmedEnd = Math.min(end, nextKey + Arena.WARMED_RECORDS);
        arena.warm(addresses(), nextKey, warmedEnd);
      }
      return addresses()[nextKey++];
    }
  }
}
