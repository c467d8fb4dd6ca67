package io.kubemapreduce.runtime.engine.output.column;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a column holds. Any column may hold null too. */
public sealed interface ColumnType {
  /** Takes a type as {@code spec.output.columns} spells it. */
  static ColumnType parse(String name) {
    Matcher decimal = Decimal.SPELLING.matcher(name);
    return decimal.matches()
        ? new Decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)))
        : Scalar.valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** The types with no parameters. Those after {@link #TIMESTAMP} come only from Java's. */
  enum Scalar implements ColumnType {
    STRING,
    LONG,
    DOUBLE,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    LOCAL_TIMESTAMP,
    INT,
    FLOAT,
    BINARY,
    /** Whatever it is given, in a format that has no schema. */
    ANY;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** A number of {@code precision} digits, of which {@code scale} follow the point. */
  record Decimal(int precision, int scale) implements ColumnType {
    private static final Pattern SPELLING = Pattern.compile("decimal\\( *(\\d+) *, *(\\d+) *\\)");

    @Override
    public String toString() {
      return "decimal(" + precision + "," + scale + ")";
    }
  }

  /** A Java list. */
  record ListOf(Column element) implements ColumnType {}

  /** A Java map. */
  record MapOf(Column key, Column value) implements ColumnType {}

  /** A Java record. */
  record Struct(List<Column> fields) implements ColumnType {}
}
