package io.kubemapreduce.runtime.engine.output.column;

import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.runtime.engine.fields.Fields;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The top-level fields of what a Java job writes: those of the key, and then those of the value.
 *
 * @param names a field that has none has the empty one
 * @param types as a record declares them, or else the value's own class
 */
record JavaFields(List<String> names, List<Type> types, List<@Nullable Object> values) {
  private static final ClassValue<List<Type>> COMPONENT_TYPES =
      new ClassValue<>() {
        @Override
        protected List<Type> computeValue(Class<?> type) {
          return Stream.of(type.getRecordComponents())
              .map(RecordComponent::getGenericType)
              .toList();
        }
      };

  /** Where no columns name them, a key and a value that are not records are called so. */
  static JavaFields of(Object key, Object value, boolean hasColumns) {
    JavaFields fields = new JavaFields(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    fields.add(hasColumns ? "" : "key", key);
    fields.add(hasColumns ? "" : "value", value);
    return fields;
  }

  private void add(String name, Object object) {
    if (object instanceof Row row) {
      for (int i = 0; i < row.values().size(); i++) {
        add(i < row.header().size() ? row.header().get(i) : "", Row.class, row.values().get(i));
      }
    } else if (object instanceof Record record) {
      Map<String, @Nullable Object> components = Fields.components(record);
      names.addAll(components.keySet());
      types.addAll(COMPONENT_TYPES.get(record.getClass()));
      values.addAll(components.values());
    } else if (name.isEmpty() && object instanceof List<?> list) {
      list.forEach(element -> add("", Object.class, element));
    } else if (!(object instanceof Nothing)) {
      add(name, object.getClass(), object);
    }
  }

  private void add(String name, Type type, @Nullable Object value) {
    names.add(name);
    types.add(type);
    values.add(value);
  }
}
