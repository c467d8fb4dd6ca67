package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Java record as its components, one after another. */
final class RecordCodec<R> implements Codec<R> {
  private static final Map<Class<?>, Codec<?>> BY_TYPE =
      Map.of(
          Text.class,
          Codecs.TEXT,
          String.class,
          Codecs.STRING,
          byte[].class,
          Codecs.BYTES,
          Integer.class,
          Codecs.INT,
          Long.class,
          Codecs.LONG,
          Float.class,
          Codecs.FLOAT,
          Double.class,
          Codecs.DOUBLE,
          Boolean.class,
          Codecs.BOOLEAN);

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
      codecs.add((Codec<Object>) (given.isEmpty() ? codecOf(component) : given.get(codecs.size())));
    }
    try {
      constructor =
          type.getDeclaredConstructor(
              accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("a record always has its canonical constructor", e);
    }
    constructor.setAccessible(true);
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
        throw failure(e);
      }
    }
  }

  @Override
  public R read(ByteSource in) {
    Object[] components = new Object[codecs.size()];
    Arrays.setAll(components, i -> codecs.get(i).read(in));
    try {
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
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

  private static Codec<?> codecOf(RecordComponent component) {
    Class<?> type = MethodType.methodType(component.getType()).wrap().returnType();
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

  private static RuntimeException failure(ReflectiveOperationException e) {
    return e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException own
        ? own
        : new IllegalStateException(e);
  }
}
