package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A cursor over a part of a page, which refuses to pass its end. Numbers are little-endian. */
final class PageBytes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] array;
  private final int end;
  private int position;

  PageBytes(byte[] array, int start, int length) {
    this.array = array;
    position = start;
    end = start + length;
  }

  /** Returns eight bytes, with zeros for those past the end of the array. */
  static long longAt(byte[] bytes, int index) {
    if (index <= bytes.length - Long.BYTES) {
      return (long) LONGS.get(bytes, index);
    }
    long value = 0;
    for (int i = bytes.length - 1; i >= index; i--) {
      value = value << 8 | (bytes[i] & 0xFF);
    }
    return value;
  }

  static int intAt(byte[] bytes, int index) {
    return (int) longAt(bytes, index);
  }

  static void putLong(byte[] bytes, long value) {
    LONGS.set(bytes, 0, value);
  }

  byte[] array() {
    return array;
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /** Moves past some bytes, and returns the index of the first. */
  int take(long count) {
    require(count >= 0 && count <= end - position, "a page is shorter than its content");
    int start = position;
    position += (int) count;
    return start;
  }

  /** Moves past some bytes, and returns a cursor over them. */
  PageBytes slice(long count) {
    return new PageBytes(array, take(count), (int) count);
  }

  PageBytes copy() {
    return new PageBytes(array, position, remaining());
  }

  int readByte() {
    return array[take(1)] & 0xFF;
  }

  int readInt() {
    return intAt(array, take(Integer.BYTES));
  }

  long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new MalformedException("a number has more than 64 bits");
  }

  long readZigZag() {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }

  /** Returns up to 32 bits from a bit of the array on. */
  long bitsAt(long bit, int width) {
    return (longAt(array, (int) (bit >>> 3)) >>> (bit & 7)) & ((1L << width) - 1);
  }
}
