package io.kubemapreduce.runtime.engine.output.parquet;

import io.kubemapreduce.runtime.engine.output.column.Column;
import io.kubemapreduce.runtime.engine.output.column.ColumnType;
import java.math.BigInteger;
import java.util.List;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Spells columns in Parquet's types, as Spark and DuckDB do. */
final class ParquetSchema {
  /** A decimal with more digits does not fit in a long. */
  static final int MAX_LONG_DIGITS = 18;

  private static final int MAX_INT_DIGITS = 9;

  private ParquetSchema() {}

  static MessageType of(List<Column> columns) {
    return new MessageType("schema", fieldsOf(columns));
  }

  private static Type[] fieldsOf(List<Column> columns) {
    return columns.stream().map(column -> of(column, Repetition.OPTIONAL)).toArray(Type[]::new);
  }

  private static Type of(Column column, Repetition repetition) {
    ColumnType type = column.type();
    if (type instanceof ColumnType.ListOf list) {
      return Types.buildGroup(repetition)
          .as(LogicalTypeAnnotation.listType())
          .addField(
              Types.repeatedGroup().addField(of(list.element(), Repetition.OPTIONAL)).named("list"))
          .named(column.name());
    }
    if (type instanceof ColumnType.MapOf map) {
      return Types.buildGroup(repetition)
          .as(LogicalTypeAnnotation.mapType())
          .addField(
              Types.repeatedGroup()
                  .addFields(
                      of(map.key(), Repetition.REQUIRED), of(map.value(), Repetition.OPTIONAL))
                  .named("key_value"))
          .named(column.name());
    }
    if (type instanceof ColumnType.Struct struct) {
      return Types.buildGroup(repetition).addFields(fieldsOf(struct.fields())).named(column.name());
    }
    return (type instanceof ColumnType.Decimal decimal
            ? decimalOf(decimal, repetition)
            : scalarOf((ColumnType.Scalar) type, repetition))
        .named(column.name());
  }

  private static Types.PrimitiveBuilder<PrimitiveType> decimalOf(
      ColumnType.Decimal type, Repetition repetition) {
    int digits = type.precision();
    Types.PrimitiveBuilder<PrimitiveType> stored =
        digits > MAX_LONG_DIGITS
            ? Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                .length(BigInteger.TEN.pow(digits).toByteArray().length)
            : Types.primitive(
                digits > MAX_INT_DIGITS ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32,
                repetition);
    return stored.as(LogicalTypeAnnotation.decimalType(type.scale(), digits));
  }

  private static Types.PrimitiveBuilder<PrimitiveType> scalarOf(
      ColumnType.Scalar type, Repetition repetition) {
    PrimitiveTypeName stored =
        switch (type) {
          case STRING, BINARY -> PrimitiveTypeName.BINARY;
          case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
          case INT, DATE -> PrimitiveTypeName.INT32;
          case LONG, TIMESTAMP, LOCAL_TIMESTAMP -> PrimitiveTypeName.INT64;
          case FLOAT -> PrimitiveTypeName.FLOAT;
          case DOUBLE -> PrimitiveTypeName.DOUBLE;
          case ANY -> throw new IllegalArgumentException("a column has no type");
        };
    Types.PrimitiveBuilder<PrimitiveType> plain = Types.primitive(stored, repetition);
    return switch (type) {
      case STRING -> plain.as(LogicalTypeAnnotation.stringType());
      case DATE -> plain.as(LogicalTypeAnnotation.dateType());
      // With the library's newer default, pyarrow ignores the statistics.
      case FLOAT, DOUBLE -> plain.columnOrder(ColumnOrder.typeDefined());
      case TIMESTAMP, LOCAL_TIMESTAMP ->
          plain.as(
              LogicalTypeAnnotation.timestampType(
                  type == ColumnType.Scalar.TIMESTAMP, TimeUnit.MICROS));
      default -> plain;
    };
  }
}
