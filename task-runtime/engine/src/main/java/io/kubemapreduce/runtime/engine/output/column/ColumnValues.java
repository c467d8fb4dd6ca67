package io.kubemapreduce.runtime.engine.output.column;

import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.FieldText;
import io.kubemapreduce.runtime.engine.fields.Fields;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Makes values fit their columns, or refuses them by name. */
public final class ColumnValues {
  private static final int MAX_QUOTED_BYTES = 100;

  private ColumnValues() {}

  /**
   * Returns the value as the class that stands for the column's type. A struct is the list of its
   * fields, and a map is a list of entries that are such lists.
   */
  public static @Nullable Object fit(Column column, @Nullable Object given) {
    Object value = given instanceof Optional<?> optional ? optional.orElse(null) : given;
    ColumnType type = column.type();
    try {
      if (value == null || type == ColumnType.Scalar.ANY) {
        return value;
      }
      if (type == ColumnType.Scalar.STRING) {
        return Scalars.toText(value);
      }
      if (value instanceof Text text ? text.isEmpty() : value.equals("")) {
        return null;
      }
      if (type instanceof ColumnType.Scalar scalar) {
        return fitScalar(scalar, value);
      }
      return type instanceof ColumnType.Decimal decimal
          ? Scalars.toDecimal(value, decimal)
          : fitNested(type, value);
    } catch (Scalars.MisfitException e) {
      throw new FatalException(
          "The output's column %s, of type %s, cannot hold %s: %s."
              .formatted(column.path(), type, quote(value), e.getMessage()),
          e);
    }
  }

  /** Returns a row's value, unless that is null or not there. */
  public static Optional<Object> member(Row row, String name) {
    return has(row, name) ? Optional.ofNullable(row.value(name)) : Optional.empty();
  }

  static boolean has(Row row, String name) {
    try {
      return row.has(name);
    } catch (IllegalArgumentException e) {
      throw new FatalException(
          "The output's column %s has two values in the record %s.".formatted(name, quote(row)), e);
    }
  }

  /** Returns the start of a value, for a message. */
  public static String quote(@Nullable Object value) {
    Text text = FieldText.of(value);
    return text.length() > MAX_QUOTED_BYTES
        ? "\"" + text.slice(0, MAX_QUOTED_BYTES) + "...\""
        : "\"" + text + "\"";
  }

  private static Object fitScalar(ColumnType.Scalar type, Object value)
      throws Scalars.MisfitException {
    return switch (type) {
      case LONG -> Scalars.toLong(value);
      case DOUBLE -> Scalars.toDouble(value);
      case BOOLEAN -> Scalars.toBoolean(value);
      case DATE -> Scalars.toDate(value);
      case TIMESTAMP, LOCAL_TIMESTAMP -> Scalars.toTimestamp(value);

      default -> value;
    };
  }

  private static List<@Nullable Object> fitNested(ColumnType type, Object value) {
    List<@Nullable Object> parts = new ArrayList<>();
    if (type instanceof ColumnType.ListOf list) {
      ((List<?>) value).forEach(element -> parts.add(fit(list.element(), element)));
    } else if (type instanceof ColumnType.MapOf map) {
      parts.addAll(fitEntries(map, (Map<?, ?>) value));
    } else {
      Map<String, @Nullable Object> components = Fields.components((Record) value);
      for (Column field : ((ColumnType.Struct) type).fields()) {
        parts.add(fit(field, components.get(field.name())));
      }
    }
    return parts;
  }

  private static List<List<@Nullable Object>> fitEntries(ColumnType.MapOf type, Map<?, ?> map) {
    List<List<@Nullable Object>> entries = new ArrayList<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object key = fit(type.key(), entry.getKey());
      if (key == null) {
        throw new FatalException(
            "The output's column " + type.key().path() + " cannot hold null: it is a map's key.");
      }
      entries.add(Arrays.asList(key, fit(type.value(), entry.getValue())));
    }
    // The order of Map.of, for one, changes from process to process.
    if (!(map instanceof LinkedHashMap || map instanceof SortedMap)) {
      entries.sort(Comparator.comparing(entry -> FieldText.of(entry.get(0))));
    }
    return entries;
  }
}
