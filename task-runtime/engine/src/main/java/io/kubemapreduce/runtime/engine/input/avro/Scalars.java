package io.kubemapreduce.runtime.engine.input.avro;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.NANOS;

import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.input.avro.BlockDecoder.UnfitException;
import io.kubemapreduce.runtime.engine.input.row.FixedValues;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The readers of types that hold no others, and of the logical types on them. */
final class Scalars {

  /** Printing a decimal takes memory for each digit of its scale, and more than linear time. */
  static final int MAX_DECIMAL_DIGITS = 1000;

  private interface Read {
    @Nullable Object from(BlockDecoder in) throws IOException;
  }

  private interface ReadBytes {
    byte[] from(BlockDecoder in) throws IOException;
  }

  private interface Skip {
    void over(BlockDecoder in) throws IOException;
  }

  private record Scalar(Read value, Skip past, boolean isZeroWidth) implements ValueReader {
    @Override
    public @Nullable Object read(BlockDecoder in, int depth) throws IOException {
      return value.from(in);
    }

    @Override
    public void skip(BlockDecoder in, int depth) throws IOException {
      past.over(in);
    }
  }

  private static final Skip SKIP_BYTES = in -> in.skip(in.readLength());

  private Scalars() {}

  static ValueReader of(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> fixedWidth(0, in -> null);
      case BOOLEAN -> fixedWidth(1, BlockDecoder::readBoolean);
      case FLOAT -> fixedWidth(Float.BYTES, BlockDecoder::readFloat);
      case DOUBLE -> fixedWidth(Double.BYTES, BlockDecoder::readDouble);
      case INT, LONG -> new Scalar(number(schema), BlockDecoder::readLong, false);
      case STRING -> new Scalar(BlockDecoder::readText, SKIP_BYTES, false);
      case BYTES ->
          new Scalar(binary(schema, in -> in.readBytes(in.readLength())), SKIP_BYTES, false);
      case FIXED -> {
        int size = schema.getFixedSize();
        yield fixedWidth(size, binary(schema, in -> in.readBytes(size)));
      }
      case ENUM -> {
        Text[] symbols = schema.getEnumSymbols().stream().map(Text::of).toArray(Text[]::new);
        yield new Scalar(
            in -> symbols[in.readIndex(symbols.length)], BlockDecoder::readLong, false);
      }
      case RECORD, ARRAY, MAP, UNION ->
          throw new IllegalArgumentException("not a scalar: " + schema.getType());
    };
  }

  private static ValueReader fixedWidth(int bytes, Read value) {
    return new Scalar(value, in -> in.skip(bytes), bytes == 0);
  }

  /** Avro's parser drops a logical type that is unknown or does not suit its type. */
  private static String logicalName(Schema schema) {
    LogicalType logical = schema.getLogicalType();
    return logical == null ? "" : logical.getName();
  }

  private static Read number(Schema schema) {
    return switch (logicalName(schema)) {
      case "date" -> in -> LocalDate.ofEpochDay(in.readInt());
      case "time-millis" -> time(MILLIS);
      case "time-micros" -> time(MICROS);
      case "timestamp-millis" -> timestamp(MILLIS);
      case "timestamp-micros" -> timestamp(MICROS);
      case "timestamp-nanos" -> timestamp(NANOS);
      case "local-timestamp-millis" -> localTimestamp(MILLIS);
      case "local-timestamp-micros" -> localTimestamp(MICROS);
      case "local-timestamp-nanos" -> localTimestamp(NANOS);
      default ->
          schema.getType() == Schema.Type.INT ? in -> (long) in.readInt() : BlockDecoder::readLong;
    };
  }

  private static Read time(ChronoUnit unit) {
    long perDay = ChronoUnit.DAYS.getDuration().dividedBy(unit.getDuration());
    return in -> {
      long count = in.readLong();
      if (count < 0 || count >= perDay) {
        throw new UnfitException("has the time " + count + ", which is not within a day");
      }
      return LocalTime.MIDNIGHT.plus(count, unit);
    };
  }

  private static Read timestamp(ChronoUnit unit) {
    return in -> Instant.EPOCH.plus(in.readLong(), unit);
  }

  private static Read localTimestamp(ChronoUnit unit) {
    return in -> LocalDateTime.ofInstant(Instant.EPOCH.plus(in.readLong(), unit), ZoneOffset.UTC);
  }

  private static Read binary(Schema schema, ReadBytes bytes) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return in -> decimal(bytes.from(in), decimal.getScale());
    }
    return switch (logicalName(schema)) {
      case "big-decimal" -> in -> bigDecimal(bytes.from(in));
      case "uuid" -> in -> FixedValues.uuid(bytes.from(in), 0);
      case "duration" -> in -> FixedValues.duration(bytes.from(in), 0);
      default -> bytes::from;
    };
  }

  private static BigDecimal decimal(byte[] unscaled, int scale) throws UnfitException {
    if (unscaled.length <= MAX_DECIMAL_DIGITS && Math.abs((long) scale) <= MAX_DECIMAL_DIGITS) {
      BigDecimal number =
          new BigDecimal(unscaled.length == 0 ? BigInteger.ZERO : new BigInteger(unscaled), scale);
      if (number.precision() <= MAX_DECIMAL_DIGITS) {
        return number;
      }
    }
    throw new UnfitException("has a decimal of more than " + MAX_DECIMAL_DIGITS + " digits");
  }

  /** Its bytes hold the digits and the scale, in Avro's encoding. */
  private static BigDecimal bigDecimal(byte[] bytes) throws IOException {
    BlockDecoder in = new BlockDecoder(bytes, bytes.length, bytes.length, 0);
    try {
      return decimal(in.readBytes(in.readLength()), in.readInt());
    } catch (EOFException | InvalidNumberEncodingException | BlockDecoder.MalformedException e) {
      throw new UnfitException("has a big-decimal that is not digits and a scale");
    }
  }
}
