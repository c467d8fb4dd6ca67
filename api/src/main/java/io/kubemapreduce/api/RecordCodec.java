package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Java record as its components, one after another. */
final class RecordCodec<R> implements Codec<R> {
  private static final Map<Class<?>, Codec<?>> BY_TYPE =
      Map.ofEntries(
          Map.entry(Text.class, Codecs.TEXT),
          Map.entry(String.class, Codecs.STRING),
          Map.entry(byte[].class, Codecs.BYTES),
          Map.entry(Integer.class, Codecs.INT),
          Map.entry(Long.class, Codecs.LONG),
          Map.entry(Float.class, Codecs.FLOAT),
          Map.entry(Double.class, Codecs.DOUBLE),
          Map.entry(Boolean.class, Codecs.BOOLEAN),
          Map.entry(BigDecimal.class, Codecs.DECIMAL),
          Map.entry(LocalDate.class, Codecs.DATE),
          Map.entry(Instant.class, Codecs.TIMESTAMP));

  private final Constructor<R> constructor;
  private final List<Method> accessors = new ArrayList<>();
  private final List<Codec<Object>> codecs = new ArrayList<>();

  @SuppressWarnings(
      "unchecked") // A codec of another type fails on the first value that it is given.
  RecordCodec(Class<R> type, List<Codec<?>> given) {
    RecordComponent[] components = type.getRecordComponents();
    if (!given.isEmpty() && given.size() != components.length) {
      throw new IllegalArgumentException(
          "%s has %d components, but %d codecs were given"
              .formatted(type.getSimpleName(), components.length, given.size()));
    }
    for (RecordComponent component : components) {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      accessors.add(accessor);
      codecs.add(
          (Codec<Object>)
              (given.isEmpty()
                  ? codecOf(component.getGenericType(), component)
                  : given.get(codecs.size())));
    }
    constructor = Records.constructorOf(type);
  }

  @Override
  public void write(R value, ByteSink out) {
    for (int i = 0; i < codecs.size(); i++) {
      Method accessor = accessors.get(i);
      try {
        codecs
            .get(i)
            .write(
                requireNonNull(
                    accessor.invoke(value), () -> accessor.getName() + " is null in " + value),
                out);
      } catch (ReflectiveOperationException e) {
        throw Records.failure(e);
      }
    }
  }

  @Override
  public R read(ByteSource in) {
    Object[] components = new Object[codecs.size()];
    Arrays.setAll(components, i -> codecs.get(i).read(in));
    return Records.create(constructor, components);
  }

  /**
   * Has the components' names and not the class's, so each step's jar may have a copy of its own.
   */
  @Override
  public String signature() {
    return IntStream.range(0, codecs.size())
        .mapToObj(i -> accessors.get(i).getName() + " " + codecs.get(i).signature())
        .collect(Collectors.joining(", ", "record(", ")"));
  }

  private static Codec<?> codecOf(Type declared, RecordComponent component) {
    if (declared instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
      return Codecs.optional(codecOf(generic.getActualTypeArguments()[0], component));
    }
    if (declared instanceof ParameterizedType generic && generic.getRawType() == List.class) {
      return Codecs.list(codecOf(generic.getActualTypeArguments()[0], component));
    }
    Type raw = declared instanceof ParameterizedType generic ? generic.getRawType() : declared;
    Class<?> type =
        raw instanceof Class<?> plain
            ? MethodType.methodType(plain).wrap().returnType()
            : Object.class;
    if (type.isRecord()) {
      return new RecordCodec<>(type, List.of());
    }
    Codec<?> codec = BY_TYPE.get(type);
    if (codec == null) {
      throw new IllegalArgumentException(
          "there is no codec for the component "
              + component
              + "; give Codecs.record one for each component");
    }
    return codec;
  }
}
