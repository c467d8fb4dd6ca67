package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts the values of a {@link Row}. A job has no need of this. */
public final class Values {
  private static final Text EMPTY = Text.of("");
  private static final int MAX_QUOTED_LENGTH = 100;

  /** JSON can spell, in a few bytes, a number whose zeros would fill the heap. */
  private static final int MAX_PLAIN_SCALE = 1_000;

  /** Each returns null, or throws, for a value that it cannot convert. */
  private static final Map<Class<?>, Function<Object, @Nullable Object>> CONVERSIONS =
      Map.ofEntries(
          Map.entry(Text.class, Values::text),
          Map.entry(String.class, value -> text(value).toString()),
          Map.entry(byte[].class, value -> value instanceof Text text ? text.toByteArray() : null),
          Map.entry(Integer.class, value -> Math.toIntExact(toLong(value))),
          Map.entry(Long.class, Values::toLong),
          Map.entry(Float.class, value -> (float) toDouble(value)),
          Map.entry(Double.class, Values::toDouble),
          Map.entry(BigDecimal.class, Values::toDecimal),
          Map.entry(Boolean.class, value -> toBoolean(text(value).toString())),
          Map.entry(LocalDate.class, value -> LocalDate.parse(text(value).toString())),
          Map.entry(LocalTime.class, value -> LocalTime.parse(text(value).toString())),
          Map.entry(Instant.class, Values::toInstant),
          Map.entry(
              LocalDateTime.class,
              value -> LocalDateTime.ofInstant(toInstant(value), ZoneOffset.UTC)),
          Map.entry(List.class, value -> null),
          Map.entry(Row.class, value -> value instanceof Map<?, ?> map ? rowOf(map) : null),
          Map.entry(Map.class, value -> value instanceof Row row ? mapOf(row) : null));

  private Values() {}

  /**
   * Returns a value that is not nested as a field: null is empty, and times are as ISO 8601 has
   * them.
   */
  public static Text text(@Nullable Object value) {
    if (value instanceof Text text) {
      return text;
    } else if (value == null) {
      return EMPTY;
    } else if (value instanceof BigDecimal number) {
      return Text.of(
          Math.abs((long) number.scale()) > MAX_PLAIN_SCALE
              ? number.toString()
              : number.toPlainString());
    } else if (value instanceof byte[] bytes) {
      return Text.copyOf(bytes);
    } else if (value instanceof LocalDateTime time) {
      return Text.of(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    } else if (value instanceof LocalTime time) {
      return Text.of(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    } else if (isNested(value)) {
      throw new IllegalArgumentException(
          "a nested value is no text; use getList, getRow or getMap");
    }
    return Text.of(value.toString());
  }

  public static boolean isNested(Object value) {
    // Asking a class for an interface that it lacks is slow, so the usual ones come first.
    return !(value instanceof Text || value instanceof Number)
        && (value instanceof Row || value instanceof List || value instanceof Map);
  }

  static boolean canConvertTo(Class<?> type) {
    return CONVERSIONS.containsKey(type) || type.isEnum();
  }

  /** Takes a value that is not of the type yet. */
  static Object convert(Object value, Class<?> type, String column) {
    Object converted;
    try {
      converted =
          type.isEnum()
              ? constantOf(type, value)
              : requireNonNull(CONVERSIONS.get(type)).apply(value);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      converted = null;
    }
    if (converted == null) {
      throw new IllegalArgumentException(
          "the column %s has %s, which is no %s"
              .formatted(column, describe(value), type.getSimpleName()));
    }
    return converted;
  }

  static Row rowOf(Map<?, ?> map) {
    return new Row(
        map.keySet().stream()
            .map(key -> isNested(key) ? key.toString() : text(key).toString())
            .toList(),
        new ArrayList<>(map.values()));
  }

  private static Map<Text, @Nullable Object> mapOf(Row row) {
    Map<Text, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < row.header().size(); i++) {
      map.put(Text.of(row.header().get(i)), row.values().get(i));
    }
    return map;
  }

  private static long toLong(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return new BigDecimal(((Number) value).doubleValue()).longValueExact();
    }
    return value instanceof Long number ? number : toDecimal(value).longValueExact();
  }

  private static double toDouble(Object value) {
    return value instanceof Number number ? number.doubleValue() : text(value).toDouble();
  }

  private static BigDecimal toDecimal(Object value) {
    return value instanceof BigDecimal number ? number : new BigDecimal(text(value).toString());
  }

  private static @Nullable Boolean toBoolean(String text) {
    return (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))
        ? Boolean.valueOf(text)
        : null;
  }

  private static Instant toInstant(Object value) {
    if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    }
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            text(value).toString().replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
    return time instanceof OffsetDateTime zoned ? zoned.toInstant() : toInstant(time);
  }

  private static @Nullable Object constantOf(Class<?> type, Object value) {
    String name = text(value).toString();
    return Stream.of(type.getEnumConstants())
        .filter(constant -> ((Enum<?>) constant).name().equals(name))
        .findFirst()
        .orElse(null);
  }

  private static String describe(Object value) {
    if (isNested(value)) {
      return value instanceof List ? "a list" : "an object";
    }
    Text text = text(value);
    return '"'
        + (text.length() > MAX_QUOTED_LENGTH
            ? text.slice(0, MAX_QUOTED_LENGTH) + "..."
            : text.toString())
        + '"';
  }
}
