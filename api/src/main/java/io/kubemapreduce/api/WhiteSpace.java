package io.kubemapreduce.api;

import java.util.Arrays;

/** Finds ASCII white space in 64 bytes at once, with no branch on what they are. */
final class WhiteSpace {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** Multiplying by this moves the eight high bits into the top byte. */
  private static final long GATHER_HIGH_BITS = 0x0002040810204081L;

  private WhiteSpace() {}

  /**
   * Returns a bit, the lowest first, for each of up to 64 bytes of a range that is no white space.
   */
  static long otherBytes(byte[] bytes, int start, int end) {
    int count = Math.min(Long.SIZE, end - start);
    long spaces = 0;
    for (int i = 0; i < count; i += Long.BYTES) {
      spaces |= spacesIn(eightAt(bytes, start + i)) << i;
    }
    return ~spaces & (count == Long.SIZE ? -1L : (1L << count) - 1);
  }

  /** Returns the index of the first white space in a range, or else its end. */
  static int endOfWord(byte[] bytes, int start, int end) {
    int index = start;
    int wordBytes;
    do {
      wordBytes = Long.numberOfTrailingZeros(~otherBytes(bytes, index, end));
      index += wordBytes;
    } while (wordBytes == Long.SIZE);
    return index;
  }

  /**
   * Each sum sets a byte's high bit if its other seven reach a bound, and cannot carry into the
   * next.
   */
  private static long spacesIn(long eight) {
    long low = eight & ~HIGH_BITS;
    long fromTab = low + ONES * (0x80 - '\t');
    long pastReturn = low + ONES * (0x7F - '\r');
    long notBlank = (low ^ ONES * ' ') + ONES * 0x7F;
    long spaces = ((fromTab & ~pastReturn) | ~notBlank) & ~eight & HIGH_BITS;
    return (spaces * GATHER_HIGH_BITS) >>> (Long.SIZE - Byte.SIZE);
  }

  private static long eightAt(byte[] bytes, int index) {
    return index <= bytes.length - Long.BYTES
        ? (long) ByteSink.LOW_FIRST_LONGS.get(bytes, index)
        : (long)
            ByteSink.LOW_FIRST_LONGS.get(Arrays.copyOfRange(bytes, index, index + Long.BYTES), 0);
  }
}
