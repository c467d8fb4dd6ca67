package io.kubemapreduce.runtime.runner.compiler;

import io.kubemapreduce.crds.job.OutputSpec;
import io.kubemapreduce.crds.job.Prints;
import io.kubemapreduce.crds.job.StreamingSpec;
import io.kubemapreduce.runtime.engine.output.column.Column;
import io.kubemapreduce.runtime.engine.output.column.ColumnType;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.plan.OutputColumn;
import io.kubemapreduce.runtime.model.plan.OutputOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns an output of the spec into the plan's, and refuses one that no record could fit. */
final class OutputCompiler {
  /** Spark and DuckDB take no more. */
  private static final int MAX_DECIMAL_DIGITS = 38;

  private OutputCompiler() {}

  /** Takes the step's script, unless it is a Java step. */
  static OutputOptions compile(
      OutputSpec given, @Nullable StreamingSpec script, OutputOptions.Escaped escaped) {
    OutputOptions options =
        new OutputOptions(
            given.formatOrDefault(),
            given.compressionOrDefault(),
            escaped,
            given.columnsOrDefault().stream()
                .map(column -> new OutputColumn(column.name(), column.typeOrDefault()))
                .toList(),
            given.partitionByOrDefault());
    List<Column> columns = Column.declaredIn(options);
    columns.forEach(OutputCompiler::checkType);
    requireDistinct("columns", Column.namesOf(columns));
    checkPartitionBy(options.partitionBy(), Column.namesOf(columns));
    if (script != null && columns.isEmpty()) {
      checkWithoutColumns(options, script.prints() == Prints.JSON);
    }
    return options;
  }

  private static void checkType(Column column) {
    if (column.type() instanceof ColumnType.Decimal type
        && (type.precision() < Math.max(1, type.scale())
            || type.precision() > MAX_DECIMAL_DIGITS)) {
      throw new FatalException(
          "output.columns gives %s the type %s, but a decimal has 1 to %d digits, which include those after the point."
              .formatted(column.name(), type, MAX_DECIMAL_DIGITS));
    }
  }

  private static void checkPartitionBy(List<String> partitionBy, List<String> columns) {
    requireDistinct("partitionBy", partitionBy);
    for (String name : partitionBy) {
      if (name.startsWith("_") || name.startsWith(".")) {
        throw new FatalException(
            "output.partitionBy cannot have "
                + name
                + ", since readers skip a folder that starts so.");
      }
      if (!columns.isEmpty() && !columns.contains(name)) {
        throw new FatalException(
            "output.partitionBy names %s, but the columns are %s."
                .formatted(name, String.join(", ", columns)));
      }
    }
    if (!columns.isEmpty() && partitionBy.size() == columns.size()) {
      throw new FatalException(
          "output.partitionBy takes every column, which leaves none for the files.");
    }
  }

  /** A script's fields have no names, and its JSON has no types and no order. */
  private static void checkWithoutColumns(OutputOptions options, boolean printsJson) {
    if (options.format().equals("parquet")) {
      throw needsColumns("Parquet");
    }
    if (printsJson && Set.of("csv", "spreadsheet").contains(options.format())) {
      throw needsColumns("CSV from JSON");
    }
    if (!printsJson && !options.partitionBy().isEmpty()) {
      throw needsColumns("partitionBy");
    }
  }

  private static void requireDistinct(String field, List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new FatalException("output." + field + " names " + name + " twice.");
      }
    }
  }

  private static FatalException needsColumns(String what) {
    return new FatalException(
        "A script's "
            + what
            + " needs output.columns, as in [{name: word}, {name: count, type: long}].");
  }
}
