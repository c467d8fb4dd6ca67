package io.kubemapreduce.api;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** A growing array of bytes that codecs and writers append to. Numbers are big-endian. */
public final class ByteSink extends OutputStream {
  static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  static final VarHandle LOW_FIRST_LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final int SHORT_BYTES = 2 * Long.BYTES;

  /** Past this, doubling would waste too much of a heap on one large record. */
  private static final int MAX_DOUBLED_BYTES = 4 << 20;

  private byte[] bytes = new byte[64];
  private int length;

  /** Appends the low eight bits. */
  public void writeByte(int value) {
    reserve(1);
    bytes[length++] = (byte) value;
  }

  public void writeInt(int value) {
    reserve(Integer.BYTES);
    INTS.set(bytes, length, value);
    length += Integer.BYTES;
  }

  public void writeLong(long value) {
    reserve(Long.BYTES);
    LONGS.set(bytes, length, value);
    length += Long.BYTES;
  }

  @Override
  public void write(int value) {
    writeByte(value);
  }

  @Override
  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  @Override
  public void write(byte[] source, int start, int count) {
    if (count >= 0 && count <= SHORT_BYTES && start <= source.length - SHORT_BYTES) {
      // Copying too much is faster than a branch on the length, which no processor can predict.
      reserve(SHORT_BYTES);
      long first = (long) LOW_FIRST_LONGS.get(source, start);
      long second = (long) LOW_FIRST_LONGS.get(source, start + Long.BYTES);
      LOW_FIRST_LONGS.set(bytes, length, first);
      LOW_FIRST_LONGS.set(bytes, length + Long.BYTES, second);
    } else {
      reserve(count);
      System.arraycopy(source, start, bytes, length, count);
    }
    length += count;
  }

  /** Returns the live array, whose first {@link #length()} bytes count, until the next write. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  /** Forgets the bytes and keeps the room. */
  public void clear() {
    length = 0;
  }

  /** Forgets all but the first bytes. */
  public void truncate(int count) {
    length = Objects.checkIndex(count, length + 1);
  }

  /** Makes room for this many more bytes. */
  public void reserve(int count) {
    if (count > bytes.length - length) {
      grow(Math.addExact(length, count));
    }
  }

  private void grow(int needed) {
    int ample = needed <= MAX_DOUBLED_BYTES ? bytes.length * 2 : needed + needed / 8;
    bytes = Arrays.copyOf(bytes, Math.max(needed, ample));
  }
}
