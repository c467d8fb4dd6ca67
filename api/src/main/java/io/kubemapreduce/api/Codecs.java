package io.kubemapreduce.api;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Codecs whose byte order is the natural order of their type. */
public final class Codecs {
  /** Text, in the order of its unsigned bytes, as {@code LC_ALL=C sort} has it. */
  public static final Codec<Text> TEXT = new TextCodec();

  /** Strings, in the order of their UTF-8 bytes, which is that of their code points. */
  public static final Codec<String> STRING =
      new ConvertingCodec<>("STRING", TEXT, Text::toString, Text::of);

  /** Byte arrays, in unsigned order. */
  public static final Codec<byte[]> BYTES =
      new ConvertingCodec<>("BYTES", TEXT, Text::toByteArray, Text::copyOf);

  public static final Codec<Integer> INT =
      new Codec<>() {
        @Override
        public void write(Integer value, ByteSink out) {
          out.writeInt(value ^ Integer.MIN_VALUE);
        }

        @Override
        public Integer read(ByteSource in) {
          return in.readInt() ^ Integer.MIN_VALUE;
        }

        @Override
        public String signature() {
          return "INT";
        }
      };

  public static final Codec<Long> LONG =
      new Codec<>() {
        @Override
        public void write(Long value, ByteSink out) {
          out.writeLong(value ^ Long.MIN_VALUE);
        }

        @Override
        public Long read(ByteSource in) {
          return in.readLong() ^ Long.MIN_VALUE;
        }

        @Override
        public String signature() {
          return "LONG";
        }
      };

  /** Doubles, in the order of {@link Double#compare}: -0.0 before 0.0, and NaN last. */
  public static final Codec<Double> DOUBLE =
      new ConvertingCodec<>(
          "DOUBLE",
          LONG,
          bits -> Double.longBitsToDouble(mirrorNegative(bits)),
          value -> mirrorNegative(Double.doubleToLongBits(value)));

  /** Floats, in the order of {@link Float#compare}. */
  public static final Codec<Float> FLOAT =
      new ConvertingCodec<>("FLOAT", DOUBLE, Double::floatValue, Float::doubleValue);

  /** Booleans, false first. */
  public static final Codec<Boolean> BOOLEAN =
      new ConvertingCodec<>("BOOLEAN", INT, number -> number != 0, truth -> truth ? 1 : 0);

  /** Decimals, in the order of their values. As for {@code equals}, 1.5 and 1.50 differ. */
  public static final Codec<BigDecimal> DECIMAL = new DecimalCodec();

  public static final Codec<LocalDate> DATE =
      new ConvertingCodec<>("DATE", LONG, LocalDate::ofEpochDay, LocalDate::toEpochDay);

  public static final Codec<Instant> TIMESTAMP =
      new ConvertingCodec<>(
          "TIMESTAMP",
          new ListCodec<>(LONG),
          parts -> Instant.ofEpochSecond(parts.get(0), parts.get(1)),
          time -> List.of(time.getEpochSecond(), (long) time.getNano()));

  /** For jobs whose keys have no value. */
  public static final Codec<Nothing> NOTHING =
      new Codec<>() {
        @Override
        public void write(Nothing value, ByteSink out) {}

        @Override
        public Nothing read(ByteSource in) {
          return Nothing.NOTHING;
        }

        @Override
        public String signature() {
          return "NOTHING";
        }
      };

  private Codecs() {}

  /** Returns a codec with the opposite order. */
  public static <T> Codec<T> descending(Codec<T> ascending) {
    return new DescendingCodec<>(ascending);
  }

  /**
   * Returns a codec that orders a Java record by its first component, then by its second, and so
   * on.
   *
   * @param components a codec for each component. If there are none, each component gets the
   *     ascending codec of its type, which may be another record.
   */
  public static <R extends Record> Codec<R> record(Class<R> type, Codec<?>... components) {
    return new RecordCodec<>(type, List.of(components));
  }

  /** Returns a codec that stores a value as, and orders it by, a value of another type. */
  public static <S, T> Codec<T> convert(
      Codec<S> stored, Function<S, T> fromStored, Function<T, S> toStored) {
    return new ConvertingCodec<>(
        "convert(" + stored.signature() + ")", stored, fromStored, toStored);
  }

  /** Returns a codec that orders lists by their first element, then by their second, and so on. */
  public static <T> Codec<List<T>> list(Codec<T> elements) {
    return new ListCodec<>(elements);
  }

  /** Returns a codec for values that may be absent, which come first. */
  public static <T> Codec<Optional<T>> optional(Codec<T> present) {
    return new ConvertingCodec<>(
        "optional(" + present.signature() + ")",
        list(present),
        values -> values.stream().findFirst(),
        value -> value.map(List::of).orElse(List.of()));
  }

  /** A negative double's bits grow as its value falls. This reverses them, and undoes itself. */
  private static long mirrorNegative(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }
}
