package io.kubemapreduce.api;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes Java records of one class from rows. See {@link Row#as}. */
final class RowBinder {
  private static final ClassValue<RowBinder> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected RowBinder computeValue(Class<?> type) {
          return new RowBinder(type);
        }
      };

  /** Turns a row's value into one of a declared type. */
  private interface Conversion {
    @Nullable Object apply(@Nullable Object value);
  }

  /**
   * Where a header has each component. A file's rows share their header, so it is searched once.
   */
  private record Positions(List<String> header, List<Integer> byComponent) {}

  private final Class<?> type;
  private final List<RecordComponent> components;
  private final List<Conversion> conversions;
  private final Constructor<?> constructor;
  private @Nullable Positions positions;

  private RowBinder(Class<?> type) {
    this.type = type;
    components = List.of(type.getRecordComponents());
    conversions =
        components.stream()
            .map(component -> conversionTo(component.getGenericType(), component.getName()))
            .toList();
    constructor = Records.constructorOf(type);
  }

  /** Throws {@link IllegalArgumentException} for a component of a type that no value has. */
  static RowBinder of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  static boolean isOptional(RecordComponent component) {
    return component.getType() == Optional.class;
  }

  Object bind(Row row) {
    List<Integer> indexes = positionsIn(row);
    @Nullable Object[] arguments = new Object[indexes.size()];
    for (int i = 0; i < arguments.length; i++) {
      int index = indexes.get(i);
      arguments[i] = conversions.get(i).apply(index < 0 ? null : row.values().get(index));
    }
    return Records.create(constructor, arguments);
  }

  @SuppressWarnings(
      "ReferenceEquality") // Comparing the names for each row would cost more than binding it.
  private List<Integer> positionsIn(Row row) {
    Positions known = positions;
    if (known == null || known.header() != row.header()) {
      known =
          new Positions(
              row.header(),
              known != null && known.header().equals(row.header())
                  ? known.byComponent()
                  : components.stream().map(component -> positionOf(component, row)).toList());
      positions = known;
    }
    return known.byComponent();
  }

  private int positionOf(RecordComponent component, Row row) {
    int index = row.indexOf(component.getName());
    if (index < 0 && !isOptional(component)) {
      throw new IllegalArgumentException(
          "%s needs the column %s, and there are only %s; make it an Optional if it may be absent"
              .formatted(type.getSimpleName(), component.getName(), row.header()));
    }
    return index;
  }

  private static Conversion conversionTo(Type declared, String column) {
    if (declared instanceof ParameterizedType generic) {
      return conversionTo(generic, column);
    }
    if (!(declared instanceof Class<?> type) || type == Object.class) {
      return value -> value;
    }
    if (type.isPrimitive()) {
      Conversion boxed = conversionTo(MethodType.methodType(type).wrap().returnType(), column);
      return value -> requireValue(boxed.apply(value), column);
    }
    if (type.isRecord() && type != Row.class) {
      // The binder is looked up late, since a record may hold others of its class.
      Conversion toRow = conversionTo(Row.class, column);
      return value -> toRow.apply(value) instanceof Row row ? of(type).bind(row) : null;
    }
    if (!Values.canConvertTo(type)) {
      throw cannotBind(type, column);
    }
    boolean takesEmptyText = type == String.class || type == byte[].class;
    return value -> {
      if (value == null || type.isInstance(value)) {
        return value;
      }
      // CSV has no other way to write null.
      return value instanceof Text text && text.isEmpty() && !takesEmptyText
          ? null
          : Values.convert(value, type, column);
    };
  }

  private static Conversion conversionTo(ParameterizedType generic, String column) {
    Type[] arguments = generic.getActualTypeArguments();
    Conversion first = conversionTo(arguments[0], column);
    if (generic.getRawType() == Optional.class) {
      return value -> Optional.ofNullable(value).map(first::apply);
    }
    Conversion raw = conversionTo(generic.getRawType(), column);
    if (generic.getRawType() == List.class) {
      return value ->
          raw.apply(value) instanceof List<?> list
              ? list.stream().map(first::apply).toList()
              : null;
    }
    if (generic.getRawType() != Map.class) {
      throw cannotBind(generic, column);
    }
    Conversion second = conversionTo(arguments[1], column);
    return value ->
        raw.apply(value) instanceof Map<?, ?> map ? convertEntries(map, first, second) : null;
  }

  private static Object convertEntries(Map<?, ?> map, Conversion keys, Conversion values) {
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    map.forEach((key, value) -> converted.put(keys.apply(key), values.apply(value)));
    return converted;
  }

  private static Object requireValue(@Nullable Object value, String column) {
    if (value == null) {
      throw new IllegalArgumentException(
          "the column " + column + " is null; make its component an Optional");
    }
    return value;
  }

  private static IllegalArgumentException cannotBind(Type type, String column) {
    return new IllegalArgumentException(
        "the component " + column + " is a " + type.getTypeName() + ", which no column can give");
  }
}
