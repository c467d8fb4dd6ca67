package io.kubemapreduce.runtime.engine.fields;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a user's objects apart. */
public final class Fields {
  private static final ClassValue<List<Method>> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          List<Method> accessors =
              Stream.of(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
          accessors.forEach(accessor -> accessor.setAccessible(true));
          return accessors;
        }
      };

  private Fields() {}

  /** Returns an object's fields: those of each part of a list or a Java record, or else itself. */
  public static List<Object> of(Object... objects) {
    List<Object> fields = new ArrayList<>();
    for (Object object : objects) {
      addTo(fields, object);
    }
    return fields;
  }

  /** Whether {@link #of} gives anything other than the object itself. */
  public static boolean isCompound(Object object) {
    return object instanceof Record
        || object instanceof List
        || object instanceof Nothing
        || object instanceof Optional;
  }

  /** Returns a Java record's components by name. */
  public static Map<String, @Nullable Object> components(Record record) {
    Map<String, @Nullable Object> components = new LinkedHashMap<>();
    for (Method accessor : ACCESSORS.get(record.getClass())) {
      try {
        components.put(accessor.getName(), accessor.invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new ProgramException(accessor + " failed: " + e.getCause(), e);
      }
    }
    return components;
  }

  /** Returns the bytes that stand for a single field. */
  public static Text text(Object field) {
    if (field instanceof Text text) {
      return text;
    }
    if (field instanceof byte[] bytes) {
      return Text.copyOf(bytes);
    }
    return Text.of(field instanceof BigDecimal number ? number.toPlainString() : field.toString());
  }

  private static void addTo(List<Object> fields, @Nullable Object object) {
    if (object instanceof Text || object instanceof Number || object instanceof String) {
      fields.add(object); // Asking a class for an interface that it lacks is slow.
    } else if (object instanceof Row row) {
      row.values().forEach(value -> fields.add(FieldText.of(value)));
    } else if (object instanceof Optional<?> optional) {
      addTo(fields, optional.orElse(null));
    } else if (object instanceof Record record) {
      components(record).values().forEach(component -> addTo(fields, component));
    } else if (object instanceof List<?> list) {
      for (Object item : list) {
        addTo(fields, item);
      }
    } else if (!(object instanceof Nothing)) {
      fields.add(requireNonNullElse(object, ""));
    }
  }
}
