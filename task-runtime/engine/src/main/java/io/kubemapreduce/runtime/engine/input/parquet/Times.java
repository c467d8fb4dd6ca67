package io.kubemapreduce.runtime.engine.input.parquet;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Map;
import java.util.TimeZone;
import org.apache.parquet.format.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes dates and times of a file's numbers.
 *
 * <p>Spark 2, and later ones in their legacy mode, count as {@link GregorianCalendar} does: by the
 * Julian calendar before October 1582, and with other offsets of zones before 1900. Such a file's
 * footer says so, and its values are moved to the day and the time of day that its writer meant.
 */
final class Times {
  static final long MILLIS = 1_000;
  static final long MICROS = 1_000_000;
  private static final long NANOS = 1_000_000_000;
  private static final long DAY_SECONDS = 86_400;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long FIRST_GREGORIAN_DAY = -141_427;
  private static final long FIRST_SECOND_OF_1900 = -2_208_988_800L;

  private final boolean isHybrid;
  private final boolean isInt96Hybrid;
  private final @Nullable String writerZone;

  /** Takes the footer's keys and values. */
  Times(Map<String, String> metadata) {
    String spark = metadata.get("org.apache.spark.version");
    boolean isBefore3 = spark != null && (spark.startsWith("1.") || spark.startsWith("2."));
    isHybrid = isBefore3 || metadata.containsKey("org.apache.spark.legacyDateTime");
    isInt96Hybrid =
        isBefore3
            || (spark != null && spark.startsWith("3.0."))
            || metadata.containsKey("org.apache.spark.legacyINT96");
    writerZone = metadata.get("org.apache.spark.timeZone");
  }

  static long perSecond(TimeUnit unit) {
    if (unit.getSetField() == null) {
      throw new UnsupportedException("it has times in an unknown unit");
    }
    return unit.isSetMILLIS() ? MILLIS : unit.isSetMICROS() ? MICROS : NANOS;
  }

  static LocalTime time(long count, long perSecond) {
    if (count < 0 || count >= DAY_SECONDS * perSecond) {
      throw new BadValueException("a time that is before 00:00, or is 24:00 or later");
    }
    return LocalTime.ofNanoOfDay(count * (NANOS / perSecond));
  }

  static LocalDateTime local(long count, long perSecond) {
    return LocalDateTime.ofInstant(sinceEpoch(count, perSecond), ZoneOffset.UTC);
  }

  LocalDate date(int day) {
    return isHybrid && day < FIRST_GREGORIAN_DAY
        ? onHybridClock(day * DAY_SECONDS, ZoneOffset.UTC).toLocalDate()
        : LocalDate.ofEpochDay(day);
  }

  Instant instant(long count, long perSecond) {
    Instant instant = sinceEpoch(count, perSecond);
    return isHybrid ? rebase(instant) : instant;
  }

  Instant int96(long nanosOfDay, int julianDay) {
    // Spark's sum overflows for the last 6,700 years that it can hold, and this one undoes that.
    long micros = (julianDay - JULIAN_DAY_OF_1970) * DAY_SECONDS * MICROS + nanosOfDay / 1_000;
    Instant instant = sinceEpoch(micros, MICROS).plusNanos(nanosOfDay % 1_000);
    return isInt96Hybrid ? rebase(instant) : instant;
  }

  private static Instant sinceEpoch(long count, long perSecond) {
    return Instant.ofEpochSecond(
        Math.floorDiv(count, perSecond), Math.floorMod(count, perSecond) * (NANOS / perSecond));
  }

  private Instant rebase(Instant stored) {
    if (stored.getEpochSecond() >= FIRST_SECOND_OF_1900) {
      return stored;
    }
    ZoneId zone = writerZone();
    return onHybridClock(stored.getEpochSecond(), zone)
        .withNano(stored.getNano())
        .atZone(zone)
        .toInstant();
  }

  private ZoneId writerZone() {
    String fault =
        "a timestamp before 1900 in Spark's legacy calendar, and the file names no known time zone to convert it by";
    if (writerZone == null) {
      throw new BadValueException(fault);
    }
    try {
      return ZoneId.of(writerZone, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw new BadValueException(fault);
    }
  }

  private static LocalDateTime onHybridClock(long epochSecond, ZoneId zone) {
    Calendar clock = new GregorianCalendar(TimeZone.getTimeZone(zone));
    clock.setTimeInMillis(epochSecond * MILLIS);
    int year = clock.get(Calendar.YEAR);
    // Days are added, since a 29th of February may be only the Julian calendar's.
    return LocalDate.of(
            clock.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            clock.get(Calendar.MONTH) + 1,
            1)
        .plusDays(clock.get(Calendar.DAY_OF_MONTH) - 1L)
        .atTime(
            clock.get(Calendar.HOUR_OF_DAY),
            clock.get(Calendar.MINUTE),
            clock.get(Calendar.SECOND));
  }
}
