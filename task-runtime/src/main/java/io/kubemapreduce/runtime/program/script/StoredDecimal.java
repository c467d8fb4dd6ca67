package io.kubemapreduce.runtime.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Text;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * A decimal number in a record's value: a byte of scale and a long of digits or, where that is too
 * small, a marker and its text. Most sums never leave the first form, which needs no object.
 */
final class StoredDecimal {
  private static final byte AS_TEXT = -1;
  private static final int LONG_DIGITS = 18;

  private StoredDecimal() {}

  /** Appends the number that some bytes spell. Returns false if they spell none. */
  static boolean parse(byte[] bytes, int start, int end, ByteSink out) {
    if (parseShort(bytes, start, end, out)) {
      return true;
    }
    Optional<BigDecimal> number = Decimals.parse(bytes, start, end);
    number.ifPresent(found -> write(found, out));
    return number.isPresent();
  }

  static void write(int scale, long digits, ByteSink out) {
    out.writeByte(scale);
    out.writeLong(digits);
  }

  static BigDecimal read(ByteSource in) {
    return read(in.readByte(), in);
  }

  static void add(ByteSource earlier, ByteSource later, ByteSink out) {
    byte scale = earlier.readByte();
    byte laterScale = later.readByte();
    if (scale != laterScale || scale == AS_TEXT) {
      write(read(scale, earlier).add(read(laterScale, later)), out);
      return;
    }
    long one = earlier.readLong();
    long other = later.readLong();
    long sum = one + other;
    if (((one ^ sum) & (other ^ sum)) >= 0) {
      write(scale, sum, out);
    } else {
      write(BigDecimal.valueOf(one, scale).add(BigDecimal.valueOf(other, scale)), out);
    }
  }

  static void write(BigDecimal number, ByteSink out) {
    if (number.scale() >= 0
        && number.scale() <= Byte.MAX_VALUE
        && number.precision() <= LONG_DIGITS) {
      write(number.scale(), number.unscaledValue().longValue(), out);
    } else {
      out.writeByte(AS_TEXT);
      Text.of(number.toString()).writeTo(out);
    }
  }

  private static BigDecimal read(byte scale, ByteSource in) {
    return scale == AS_TEXT
        ? new BigDecimal(in.readRest().toString())
        : BigDecimal.valueOf(in.readLong(), scale);
  }

  /** Takes only digits that fit in a long, with a minus and a point at most. */
  private static boolean parseShort(byte[] bytes, int start, int end, ByteSink out) {
    int first = start < end && bytes[start] == '-' ? start + 1 : start;
    int point = -1;
    long digits = 0;
    if (first == end || end - first > LONG_DIGITS) {
      return false;
    }
    for (int i = first; i < end; i++) {
      if (bytes[i] >= '0' && bytes[i] <= '9') {
        digits = digits * 10 + bytes[i] - '0';
      } else if (bytes[i] == '.' && point < 0 && i > first) {
        point = i;
      } else {
        return false;
      }
    }
    write(point < 0 ? 0 : end - point - 1, first > start ? -digits : digits, out);
    return true;
  }
}
