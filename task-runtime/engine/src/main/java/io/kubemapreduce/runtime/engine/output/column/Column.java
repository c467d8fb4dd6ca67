package io.kubemapreduce.runtime.engine.output.column;

import io.kubemapreduce.runtime.model.plan.OutputOptions;
import java.util.List;

/**
 * A column of the output, or a field within one.
 *
 * @param path the dotted name from the top, for messages
 */
public record Column(String name, String path, ColumnType type) {
  public Column(String name, ColumnType type) {
    this(name, name, type);
  }

  /** Returns those that {@code spec.output.columns} names. */
  public static List<Column> declaredIn(OutputOptions options) {
    return options.columns().stream()
        .map(column -> new Column(column.name(), ColumnType.parse(column.type())))
        .toList();
  }

  public static List<String> namesOf(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
