package io.kubemapreduce.runtime.engine.input.parquet;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.Row;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of the wanted columns, by a tree of readers in the shape of the schema. A flat column
 * is its own reader. A list or a map is read whole.
 */
final class RowAssembler {
  /** What a value in a list or a map counts for besides its bytes, since even a null takes heap. */
  private static final int ELEMENT_BYTES = 32;

  private final Times times;
  private final RowCheck check;
  private final List<ColumnReader> columns = new ArrayList<>();
  private final Struct root;

  RowAssembler(SchemaNode schema, Columns wanted, Times times, RowCheck check) {
    this.times = times;
    this.check = check;
    List<SchemaNode> fields = new ArrayList<>(prune(schema, wanted).children());
    if (!wanted.isAll()) {
      fields.sort(Comparator.comparingInt(field -> wanted.names().indexOf(field.name())));
    }
    root = struct(fields);
  }

  List<ColumnReader> columns() {
    return columns;
  }

  Row read() throws IOException {
    return root.read(0);
  }

  /** Returns a struct with only those members in which something is wanted. */
  private static SchemaNode prune(SchemaNode struct, Columns wanted) {
    List<SchemaNode> kept = new ArrayList<>();
    for (SchemaNode child : struct.children()) {
      if (wanted.wants(child.path())) {
        SchemaNode pruned = child.isStruct() && !child.isRepeated() ? prune(child, wanted) : child;
        if (pruned.isColumn() || !pruned.children().isEmpty()) {
          kept.add(pruned);
        }
      }
    }
    return struct.withChildren(kept);
  }

  private FieldReader field(SchemaNode node) {
    int first = columns.size();
    FieldReader content = content(node);
    if (node.isRepeated()) {
      return new Repeated(node, content, columnsFrom(first), check);
    }
    return node.isOptional() && !node.isColumn()
        ? new OptionalGroup(node.definition(), content, columnsFrom(first))
        : content;
  }

  /** Returns the reader of one value of a field, where that is known to be there. */
  private FieldReader content(SchemaNode node) {
    if (node.isColumn()) {
      ColumnReader column = new ColumnReader(node, ValueType.of(node.element(), times), check);
      columns.add(column);
      return column;
    }
    if (node.isStruct()) {
      return struct(node.children());
    }
    int first = columns.size();
    SchemaNode repeated = node.children().get(0);
    if (node.isMap()) {
      Repeated entries =
          new Repeated(repeated, struct(repeated.children()), columnsFrom(first), check);
      return repetition -> mapOf(node, entries.read(repetition));
    }
    FieldReader element =
        isElement(repeated, node) ? content(repeated) : field(repeated.children().get(0));
    return new Repeated(repeated, element, columnsFrom(first), check);
  }

  /** The format's rules for lists of old writers, which have no group around an element. */
  private static boolean isElement(SchemaNode repeated, SchemaNode list) {
    return repeated.children().size() != 1
        || repeated.children().get(0).isRepeated()
        || repeated.name().equals("array")
        || repeated.name().equals(list.name() + "_tuple");
  }

  private Struct struct(List<SchemaNode> members) {
    List<String> header = new ArrayList<>();
    FieldReader[] readers = new FieldReader[members.size()];
    for (int i = 0; i < readers.length; i++) {
      header.add(members.get(i).name());
      readers[i] = field(members.get(i));
    }
    return new Struct(List.copyOf(header), readers);
  }

  private List<ColumnReader> columnsFrom(int first) {
    return List.copyOf(columns.subList(first, columns.size()));
  }

  private Map<Object, Object> mapOf(SchemaNode node, List<@Nullable Object> entries) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (Object entry : entries) {
      List<?> pair = ((Row) requireNonNull(entry)).values();
      if (pair.get(0) == null) {
        check.refuse("has a key that is null in the map " + node.path());
      }
      map.put(pair.get(0), pair.get(1));
    }
    return map;
  }

  /** Moves past a field that is null or empty, if it is, in all of its columns. */
  private static boolean skipIfAbsent(List<ColumnReader> columns, int repetition, int definition)
      throws IOException {
    if (columns.get(0).nextDefinition() >= definition) {
      return false;
    }
    for (ColumnReader column : columns) {
      column.skipNull(repetition, definition - 1);
    }
    return true;
  }

  private static final class Struct implements FieldReader {
    private final List<String> header;
    private final FieldReader[] members;

    Struct(List<String> header, FieldReader[] members) {
      this.header = header;
      this.members = members;
    }

    @Override
    public Row read(int repetition) throws IOException {
      @Nullable Object[] values = new Object[members.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = members[i].read(repetition);
      }
      return new Row(header, Arrays.asList(values));
    }
  }

  private record OptionalGroup(int definition, FieldReader content, List<ColumnReader> columns)
      implements FieldReader {
    @Override
    public @Nullable Object read(int repetition) throws IOException {
      return skipIfAbsent(columns, repetition, definition) ? null : content.read(repetition);
    }
  }

  private static final class Repeated implements FieldReader {
    private final SchemaNode node;
    private final FieldReader element;
    private final List<ColumnReader> columns;
    private final RowCheck check;
    private final long elementBytes;

    Repeated(SchemaNode node, FieldReader element, List<ColumnReader> columns, RowCheck check) {
      this.node = node;
      this.element = element;
      this.columns = columns;
      this.check = check;
      elementBytes = ELEMENT_BYTES * Math.max(1, fieldsIn(node));
    }

    @Override
    public List<@Nullable Object> read(int repetition) throws IOException {
      List<@Nullable Object> list = new ArrayList<>();
      if (skipIfAbsent(columns, repetition, node.definition())) {
        return list;
      }
      int next = repetition;
      do {
        Object value = element.read(next);
        if (check.admit(elementBytes)) {
          list.add(value);
        }
        next = node.repetition();
      } while (columns.get(0).nextRepetition() == next);
      return list;
    }

    private static long fieldsIn(SchemaNode group) {
      long count = 0;
      for (SchemaNode child : group.children()) {
        count += child.isRepeated() ? 1 : 1 + fieldsIn(child);
      }
      return count;
    }
  }
}
