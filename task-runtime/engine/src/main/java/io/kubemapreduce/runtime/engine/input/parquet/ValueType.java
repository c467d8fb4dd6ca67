package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;
import static io.kubemapreduce.runtime.engine.input.parquet.PageBytes.intAt;
import static io.kubemapreduce.runtime.engine.input.parquet.PageBytes.longAt;

import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.input.row.FixedValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * How a column's values are stored, and what they become in Java. A logical type that is unknown,
 * or is not for the physical one, is passed over.
 *
 * @param width the bytes of a value, unless each has a length of its own
 */
record ValueType(Type physical, int width, ValueType.Converter converter) {
  /** Printing a number takes time in the square of its digits. */
  private static final int MAX_DECIMAL_DIGITS = 1_000;

  private static final int MAX_DECIMAL_BYTES = 512;

  /** Makes a Java value of a plain one. */
  @FunctionalInterface
  interface Converter {
    Object convert(byte[] bytes, int start, int length);
  }

  static ValueType of(SchemaElement column, Times times) {
    int width =
        switch (column.type) {
          case BOOLEAN -> 1;
          case INT32, FLOAT -> 4;
          case INT64, DOUBLE -> 8;
          case INT96 -> 12;
          case BYTE_ARRAY -> 0;
          case FIXED_LEN_BYTE_ARRAY -> column.type_length;
        };
    require(width > 0 || column.type == Type.BYTE_ARRAY, "a type of fixed length has no length");
    LogicalType logical = column.isSetLogicalType() ? column.logicalType : new LogicalType();
    Converter converter =
        switch (column.type) {
          case BOOLEAN -> (bytes, start, length) -> bytes[start] != 0;
          case FLOAT -> (bytes, start, length) -> Float.intBitsToFloat(intAt(bytes, start));
          case DOUBLE -> (bytes, start, length) -> Double.longBitsToDouble(longAt(bytes, start));
          case INT96 ->
              (bytes, start, length) -> times.int96(longAt(bytes, start), intAt(bytes, start + 8));
          case INT32 -> ofInt32(column, logical, times);
          case INT64 -> ofInt64(column, logical, times);
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ofBytes(column, logical, width);
        };
    return new ValueType(column.type, width, converter);
  }

  boolean hasLengths() {
    return width == 0;
  }

  private static Converter ofInt32(SchemaElement column, LogicalType logical, Times times) {
    if (isDecimal(column, logical)) {
      int scale = scaleOf(column, logical);
      return (bytes, start, length) -> BigDecimal.valueOf(intAt(bytes, start), scale);
    }
    if (logical.isSetDATE() || column.converted_type == ConvertedType.DATE) {
      return (bytes, start, length) -> times.date(intAt(bytes, start));
    }
    if (logical.isSetTIME() || column.converted_type == ConvertedType.TIME_MILLIS) {
      return (bytes, start, length) -> Times.time(intAt(bytes, start), Times.MILLIS);
    }
    return isUnsigned(column, logical)
        ? (bytes, start, length) -> Integer.toUnsignedLong(intAt(bytes, start))
        : (bytes, start, length) -> (long) intAt(bytes, start);
  }

  private static Converter ofInt64(SchemaElement column, LogicalType logical, Times times) {
    ConvertedType converted = column.converted_type;
    if (isDecimal(column, logical)) {
      int scale = scaleOf(column, logical);
      return (bytes, start, length) -> BigDecimal.valueOf(longAt(bytes, start), scale);
    }
    if (logical.isSetTIME() || converted == ConvertedType.TIME_MICROS) {
      long unit = logical.isSetTIME() ? Times.perSecond(logical.getTIME().unit) : Times.MICROS;
      return (bytes, start, length) -> Times.time(longAt(bytes, start), unit);
    }
    if (logical.isSetTIMESTAMP()) {
      long unit = Times.perSecond(logical.getTIMESTAMP().unit);
      return logical.getTIMESTAMP().isAdjustedToUTC
          ? (bytes, start, length) -> times.instant(longAt(bytes, start), unit)
          : (bytes, start, length) -> Times.local(longAt(bytes, start), unit);
    }
    if (converted == ConvertedType.TIMESTAMP_MILLIS
        || converted == ConvertedType.TIMESTAMP_MICROS) {
      long unit = converted == ConvertedType.TIMESTAMP_MILLIS ? Times.MILLIS : Times.MICROS;
      return (bytes, start, length) -> times.instant(longAt(bytes, start), unit);
    }
    return isUnsigned(column, logical)
        ? (bytes, start, length) -> unsigned(longAt(bytes, start))
        : (bytes, start, length) -> longAt(bytes, start);
  }

  private static Converter ofBytes(SchemaElement column, LogicalType logical, int width) {
    ConvertedType converted = column.converted_type;
    if (logical.isSetSTRING()
        || logical.isSetENUM()
        || logical.isSetJSON()
        || converted == ConvertedType.UTF8
        || converted == ConvertedType.ENUM
        || converted == ConvertedType.JSON) {
      return Text::copyOf;
    }
    if (isDecimal(column, logical)) {
      int scale = scaleOf(column, logical);
      return (bytes, start, length) -> decimal(bytes, start, length, scale);
    }
    if (logical.isSetUUID() && width == 16) {
      return (bytes, start, length) -> FixedValues.uuid(bytes, start);
    }
    if (logical.isSetFLOAT16() && width == 2) {
      return (bytes, start, length) -> float16(intAt(bytes, start));
    }
    if (converted == ConvertedType.INTERVAL && width == 12) {
      return (bytes, start, length) -> FixedValues.duration(bytes, start);
    }
    return (bytes, start, length) -> Arrays.copyOfRange(bytes, start, start + length);
  }

  private static boolean isUnsigned(SchemaElement column, LogicalType logical) {
    ConvertedType converted = column.converted_type;
    return logical.isSetINTEGER()
        ? !logical.getINTEGER().isSigned
        : converted == ConvertedType.UINT_8
            || converted == ConvertedType.UINT_16
            || converted == ConvertedType.UINT_32
            || converted == ConvertedType.UINT_64;
  }

  private static boolean isDecimal(SchemaElement column, LogicalType logical) {
    return logical.isSetDECIMAL() || column.converted_type == ConvertedType.DECIMAL;
  }

  private static int scaleOf(SchemaElement column, LogicalType logical) {
    int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().scale : column.scale;
    if (Math.abs((long) scale) > MAX_DECIMAL_DIGITS) {
      throw new UnsupportedException(
          "the decimal %s has a scale of %d, and the limit is %d"
              .formatted(column.name, scale, MAX_DECIMAL_DIGITS));
    }
    return scale;
  }

  private static Object unsigned(long bits) {
    return bits >= 0 ? (Object) bits : new BigDecimal(Long.toUnsignedString(bits));
  }

  private static BigDecimal decimal(byte[] bytes, int start, int length, int scale) {
    if (length == 0 || length > MAX_DECIMAL_BYTES) {
      throw new BadValueException(
          "a decimal of " + length + " bytes, where 1 to " + MAX_DECIMAL_BYTES + " are allowed");
    }
    return new BigDecimal(new BigInteger(bytes, start, length), scale);
  }

  private static float float16(int bits) {
    int exponent = (bits >> 10) & 0x1F;
    int fraction = bits & 0x3FF;
    float size =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1F -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (0x400 | fraction), exponent - 25);
        };
    return (bits & 0x8000) == 0 ? size : -size;
  }
}
