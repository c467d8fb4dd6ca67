package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

import org.jspecify.annotations.Nullable;

/** The values that a column chunk's pages refer to by index. */
final class Dictionary {
  /** About what a converted value takes besides its bytes. */
  private static final int OBJECT_BYTES = 64;

  private final ValueType type;
  private final byte[] bytes;
  private final int count;

  /** Where each value starts, if their lengths differ. */
  private final int @Nullable [] starts;

  private final @Nullable Object @Nullable [] converted;

  /** Converts each value only once, if all of them then fit in {@code spareBytes}. */
  Dictionary(ValueType type, PageBytes page, int count, MemoryBudget memory, long spareBytes) {
    this.type = type;
    this.count = count;
    require(
        count >= 0
            && count <= page.remaining() / (type.hasLengths() ? Integer.BYTES : type.width()),
        "a dictionary has fewer values than its header says");
    bytes = memory.allocate(page.remaining());
    System.arraycopy(page.array(), page.position(), bytes, 0, bytes.length);
    starts = type.hasLengths() ? findStarts(bytes, count, memory) : null;
    boolean fits = bytes.length + (long) count * OBJECT_BYTES <= spareBytes;
    converted = fits ? new Object[count] : null;
  }

  long reservedBytes() {
    return bytes.length + (starts == null ? 0 : (long) count * Integer.BYTES);
  }

  int lengthOf(int index) {
    require(index >= 0 && index < count, "a page refers to a value that its dictionary lacks");
    return starts == null ? type.width() : starts[index + 1] - starts[index] - Integer.BYTES;
  }

  Object value(int index) {
    Object value = converted == null ? null : converted[index];
    if (value == null) {
      int start = starts == null ? index * type.width() : starts[index];
      value = type.converter().convert(bytes, start, lengthOf(index));
      // A mapper may change an array, so rows share none.
      if (converted != null && !(value instanceof byte[])) {
        converted[index] = value;
      }
    }
    return value;
  }

  private static int[] findStarts(byte[] bytes, int count, MemoryBudget memory) {
    memory.reserve((long) count * Integer.BYTES);
    int[] starts = new int[count + 1];
    PageBytes in = new PageBytes(bytes, 0, bytes.length);
    for (int i = 0; i < count; i++) {
      starts[i] = in.take(in.readInt());
    }
    starts[count] = in.position() + Integer.BYTES;
    return starts;
  }
}
