package io.kubemapreduce.runtime.engine.output.column;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.FieldText;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    long          | 3.0                              | 3
    long          | '  +7'                           | 7
    long          | 1e+06                            | 1000000
    long          | -9223372036854775808             | -9223372036854775808
    double        | .1                               | 0.1
    double        | -0.0                             | -0.0
    double        | -nan                             | NaN
    double        | inf                              | Infinity
    double        | -Infinity                        | -Infinity
    double        | 1e+23                            | 1.0E23
    double        | 9007199254740992                 | 9007199254740992.0
    double        | 123456789012345680000            | 123456789012345680000.0
    boolean       | True                             | true
    boolean       | 0                                | false
    date          | 0001-02-03                       | 0001-02-03
    timestamp     | 2020-01-01 10:00:00              | 2020-01-01T10:00:00Z
    timestamp     | 2020-01-01 10:00:00.5+00         | 2020-01-01T10:00:00.500Z
    timestamp     | 2020-01-01T10:00:00.000001-01:30 | 2020-01-01T11:30:00.000001Z
    timestamp     | 2020-01-01 10:00:00 +0100        | 2020-01-01T09:00:00Z
    timestamp     | 2020-01-01 10:00:00 UTC          | 2020-01-01T10:00:00Z
    timestamp     | 1969-12-31T23:59Z                | 1969-12-31T23:59:00Z
    timestamp     | 2020-01-01                       | 2020-01-01T00:00:00Z
    decimal(4,2)  | -99.990                          | -99.99
    decimal(4, 2) | 1e1                              | 10.00
    decimal(2,2)  | 0e999999999                      | 0.00
    """)
  void takesTheUsualSpellings(String type, String given, String expected) {
    assertThat(FieldText.of(fit(type, Text.of(given)))).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    long         | 3.5                            | not a whole number
    long         | 1e-999999999                   | not a whole number
    long         | 9223372036854775808            | out of range
    long         | 1e999999999                    | out of range
    long         | None                           | not a number
    long         | ٣                              | not a number
    double       | 1d                             | not a number
    double       | 1e999                          | out of range
    double       | 1e-999                         | out of range
    double       | 9007199254740993               | lose digits
    boolean      | maybe                          | neither true nor false
    date         | 2021-02-29                     | not a date
    date         | +999999999-01-01               | out of range
    timestamp    | 2020-01-01 10:00:00.0000001    | beyond microseconds
    timestamp    | 2020-01-01 25:00:00            | not a time
    timestamp    | 2020-01-01 10:00:00 CET        | not a time
    timestamp    | +300000-01-01 00:00:00         | out of range
    decimal(4,2) | 1.234                          | too many decimal places
    decimal(4,2) | 1e-999999999                   | too many decimal places
    decimal(4,2) | 100                            | out of range
    decimal(4,2) | 1e2147483647                   | out of range
    decimal(4,2) | NaN                            | not a number
    """)
  void refusesWhatItWouldHaveToChange(String type, String given, String why) {
    assertThatThrownBy(() -> fit(type, Text.of(given)))
        .isInstanceOf(FatalException.class)
        .hasMessageContainingAll("column price", type, '"' + given + '"', why);
  }

  @ParameterizedTest
  @ValueSource(strings = {"long", "double", "boolean", "date", "timestamp", "decimal(4,2)"})
  void anEmptyFieldIsNullButForAString(String type) {
    assertThat(fit(type, Text.of(""))).isNull();
    assertThat(fit("string", Text.of(""))).isEqualTo(Text.of(""));
  }

  @Test
  void convertsValuesOfOtherTypes() {
    assertThat(fit("long", 0x1p62)).isEqualTo(1L << 62);
    assertThat(fit("long", Optional.of(5))).isEqualTo(5L);
    assertThat(fit("decimal(3,2)", 0.1)).isEqualTo(new BigDecimal("0.10"));
    assertThat(fit("timestamp", LocalDateTime.of(1970, 1, 1, 0, 0))).isEqualTo(Instant.EPOCH);
    assertThat(fit("string", List.of(1L, Text.of("a")))).hasToString("[1,\"a\"]");
  }

  @Test
  void aStringMustBeUnicode() {
    assertThatThrownBy(() -> fit("string", new byte[] {(byte) 0xE9}))
        .hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> fit("string", "\uD800")).hasMessageContaining("surrogate");
  }

  @Test
  void aHugeNumberIsRefusedUnread() {
    assertThatThrownBy(() -> fit("long", "1".repeat(10_000_000)))
        .hasMessageEndingWith("1...\": it is too long for a number.");
  }

  private static @Nullable Object fit(String type, Object value) {
    return ColumnValues.fit(new Column("price", ColumnType.parse(type)), value);
  }
}
