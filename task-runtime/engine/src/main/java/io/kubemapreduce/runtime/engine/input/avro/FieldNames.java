package io.kubemapreduce.runtime.engine.input.avro;

import com.google.common.collect.Sets;
import io.kubemapreduce.runtime.engine.fields.JsonValues;
import io.kubemapreduce.runtime.engine.input.row.FixedValues;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * Lists the dotted names of a schema's fields. A record within itself has names without end, so
 * {@code *} stands for them, as it does for the keys of a map.
 */
final class FieldNames {
  /** Types that use each other twice over have a number of names that doubles with each type. */
  private static final int MAX_CHARACTERS = 1 << 20;

  private final Set<String> names = new LinkedHashSet<>();
  private final Set<Schema> open = Sets.newIdentityHashSet();
  private long characters;

  private FieldNames() {}

  static List<String> of(Schema record) {
    FieldNames found = new FieldNames();
    found.open.add(record);
    record.getFields().forEach(field -> found.add(field.name(), field.schema()));
    return List.copyOf(found.names);
  }

  private void add(String path, Schema schema) {
    add(path);
    for (Schema branch : schema.isUnion() ? schema.getTypes() : List.of(schema)) {
      characters++;
      if (branch.getType() == Schema.Type.RECORD) {
        addMembers(path, branch);
      } else if (branch.getType() == Schema.Type.MAP) {
        add(path + ".*");
      } else if (branch.getLogicalType() instanceof LogicalTypes.Duration) {
        FixedValues.DURATION_FIELDS.forEach(member -> add(path + "." + member));
      }
      if (characters > MAX_CHARACTERS) {
        add(path + ".*");
        return;
      }
    }
  }

  private void add(String name) {
    names.add(name);
    characters += name.length();
  }

  private void addMembers(String path, Schema record) {
    if (open.size() >= JsonValues.MAX_DEPTH || !open.add(record)) {
      add(path + ".*");
      return;
    }
    for (Schema.Field field : record.getFields()) {
      if (characters <= MAX_CHARACTERS) {
        add(path + "." + field.name(), field.schema());
      }
    }
    open.remove(record);
  }
}
