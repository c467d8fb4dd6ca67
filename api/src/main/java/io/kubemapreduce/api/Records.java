package io.kubemapreduce.api;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes Java records by reflection. A job has no need of this. */
public final class Records {
  private Records() {}

  /** Returns a record's canonical constructor, whatever its access. */
  public static <R> Constructor<R> constructorOf(Class<R> type) {
    try {
      Constructor<R> constructor =
          type.getDeclaredConstructor(
              Stream.of(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("a record always has its canonical constructor", e);
    }
  }

  public static <R> R create(Constructor<R> constructor, @Nullable Object[] components) {
    try {
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
  }

  /** Returns what the record's own code threw, if it did. */
  static RuntimeException failure(ReflectiveOperationException e) {
    return e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException own
        ? own
        : new IllegalStateException(e);
  }
}
