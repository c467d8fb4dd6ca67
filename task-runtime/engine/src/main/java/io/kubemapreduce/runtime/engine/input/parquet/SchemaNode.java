package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

import io.kubemapreduce.runtime.engine.fields.JsonValues;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A field of a file's schema: a column, or a group of fields.
 *
 * @param path the dotted name
 * @param definition the level from which a value has this field
 * @param repetition how many repeated fields there are down to this one
 * @param column the column's place in a row group, or -1 for a group
 */
record SchemaNode(
    SchemaElement element,
    String path,
    int definition,
    int repetition,
    int column,
    List<SchemaNode> children) {

  /** Returns the root of the tree that a footer lists depth first. */
  static SchemaNode parse(List<SchemaElement> elements) {
    Parser parser = new Parser(elements.iterator());
    SchemaElement root = parser.next();
    List<SchemaNode> fields = parser.children(root, "", 0, 0, 1);
    require(!parser.elements.hasNext(), "its schema has fields that belong to no group");
    return new SchemaNode(root, "", 0, 0, -1, fields);
  }

  SchemaNode withChildren(List<SchemaNode> kept) {
    return new SchemaNode(element, path, definition, repetition, column, kept);
  }

  String name() {
    return element.name;
  }

  boolean isColumn() {
    return column >= 0;
  }

  boolean isOptional() {
    return element.repetition_type == FieldRepetitionType.OPTIONAL;
  }

  boolean isRepeated() {
    return element.repetition_type == FieldRepetitionType.REPEATED;
  }

  boolean isList() {
    return wrapsRepeatedField()
        && (element.converted_type == ConvertedType.LIST
            || (element.isSetLogicalType() && element.logicalType.isSetLIST()));
  }

  /** Old writers mark a map as they should mark its entries. */
  boolean isMap() {
    return wrapsRepeatedField()
        && children.get(0).children.size() == 2
        && (element.converted_type == ConvertedType.MAP
            || element.converted_type == ConvertedType.MAP_KEY_VALUE
            || (element.isSetLogicalType() && element.logicalType.isSetMAP()));
  }

  boolean isStruct() {
    return !isColumn() && !isList() && !isMap();
  }

  /** Returns the columns at and below this field, in the file's order. */
  List<SchemaNode> columns() {
    List<SchemaNode> columns = new ArrayList<>();
    addColumns(columns);
    return columns;
  }

  /** Adds the dotted names of what is in this struct, as {@code RowReader.schema} has them. */
  void addNames(List<String> names) {
    for (SchemaNode child : children) {
      names.add(child.path);
      if (child.isRepeated()) {
        continue;
      }
      if (child.isMap()) {
        names.add(child.path + ".*");
      } else if (child.isStruct()) {
        child.addNames(names);
      }
    }
  }

  private void addColumns(List<SchemaNode> columns) {
    if (isColumn()) {
      columns.add(this);
    }
    for (SchemaNode child : children) {
      child.addColumns(columns);
    }
  }

  private boolean wrapsRepeatedField() {
    return children.size() == 1 && children.get(0).isRepeated();
  }

  private static final class Parser {
    private static final int NODE_BYTES = 128;

    final Iterator<SchemaElement> elements;
    private final MemoryBudget memory = new MemoryBudget("its schema");
    private int columns;

    Parser(Iterator<SchemaElement> elements) {
      this.elements = elements;
    }

    SchemaElement next() {
      require(elements.hasNext(), "its schema ends within a group");
      return elements.next();
    }

    /** Leaves out groups without columns, of which a file holds nothing. */
    List<SchemaNode> children(
        SchemaElement group, String prefix, int definition, int repetition, int depth) {
      List<SchemaNode> children = new ArrayList<>();
      for (int i = 0; i < group.num_children; i++) {
        SchemaNode child = field(prefix, definition, repetition, depth);
        if (child.isColumn() || !child.children.isEmpty()) {
          children.add(child);
        }
      }
      return children;
    }

    private SchemaNode field(String prefix, int outerDefinition, int outerRepetition, int depth) {
      if (depth > JsonValues.MAX_DEPTH) {
        throw new UnsupportedException(
            "its schema is nested more than " + JsonValues.MAX_DEPTH + " deep, which is the limit");
      }
      SchemaElement element = next();
      FieldRepetitionType kind = element.repetition_type;
      require(kind != null, "its schema does not say whether a field is required");
      memory.reserve(NODE_BYTES + 2L * (prefix.length() + element.name.length()));
      String path = prefix.concat(element.name);
      int definition = outerDefinition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1);
      int repetition = outerRepetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0);
      if (element.isSetType() && element.num_children == 0) {
        return new SchemaNode(element, path, definition, repetition, columns++, List.of());
      }
      List<SchemaNode> children = children(element, path + ".", definition, repetition, depth + 1);
      return new SchemaNode(element, path, definition, repetition, -1, children);
    }
  }
}
