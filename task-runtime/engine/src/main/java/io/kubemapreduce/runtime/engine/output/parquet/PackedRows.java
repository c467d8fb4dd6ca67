package io.kubemapreduce.runtime.engine.output.parquet;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.RecordWriter;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.output.column.Column;
import io.kubemapreduce.runtime.engine.output.column.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Rows as bytes on their way to a {@link ParquetStream}, so that they can wait on a disk as the
 * other formats' do. The layout follows Parquet's schema.
 *
 * <pre>
 * row   = length:int32 group
 * group = field*
 * field = count value*                  an int32 if the field is repeated, and else a byte
 * value = group | length:int32 byte* | int64
 * </pre>
 */
public final class PackedRows implements RecordWriter {
  private final List<Column> columns;

  public PackedRows(List<Column> columns) {
    this.columns = columns;
  }

  /** Takes a {@link Row} whose values have been made to fit. */
  @Override
  public void write(Object row, Object nothing, ByteSink out) {
    int start = out.length();
    out.writeInt(0);
    packGroup(columns, ((Row) row).values(), out);
    ByteBuffer.wrap(out.array()).putInt(start, out.length() - start - Integer.BYTES);
  }

  /** Gives a consumer the fields of the group that comes next. */
  static void unpackGroup(GroupType group, ByteBuffer in, RecordConsumer out) {
    for (int index = 0; index < group.getFieldCount(); index++) {
      Type field = group.getType(index);
      int count = field.isRepetition(Type.Repetition.REPEATED) ? in.getInt() : in.get();
      if (count == 0) {
        continue;
      }
      out.startField(field.getName(), index);
      for (int i = 0; i < count; i++) {
        if (field.isPrimitive()) {
          unpackValue(field.asPrimitiveType(), in, out);
        } else {
          out.startGroup();
          unpackGroup(field.asGroupType(), in, out);
          out.endGroup();
        }
      }
      out.endField(field.getName(), index);
    }
  }

  private static void unpackValue(PrimitiveType type, ByteBuffer in, RecordConsumer out) {
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> out.addBoolean(in.getLong() != 0);
      case INT32 -> out.addInteger((int) in.getLong());
      case INT64 -> out.addLong(in.getLong());
      case FLOAT -> out.addFloat((float) in.getDouble());
      case DOUBLE -> out.addDouble(in.getDouble());
      default -> {
        int length = in.getInt();
        byte[] bytes = new byte[Math.max(length, type.getTypeLength())];
        int padding = bytes.length - length;
        in.get(bytes, padding, length);
        if (padding > 0 && bytes[padding] < 0) {
          Arrays.fill(bytes, 0, padding, (byte) -1); // A decimal keeps its sign.
        }
        out.addBinary(Binary.fromConstantByteArray(bytes));
      }
    }
  }

  private static void packGroup(List<Column> fields, List<?> values, ByteSink out) {
    for (int i = 0; i < fields.size(); i++) {
      packField(fields.get(i).type(), values.get(i), out);
    }
  }

  private static void packField(ColumnType type, @Nullable Object value, ByteSink out) {
    out.writeByte(value == null ? 0 : 1);
    if (value == null) {
      return;
    }
    if (type instanceof ColumnType.Scalar scalar) {
      packScalar(scalar, value, out);
    } else if (type instanceof ColumnType.Decimal decimal) {
      BigInteger unscaled = ((BigDecimal) value).unscaledValue();
      if (decimal.precision() > ParquetSchema.MAX_LONG_DIGITS) {
        packScalar(ColumnType.Scalar.BINARY, unscaled.toByteArray(), out);
      } else {
        out.writeLong(unscaled.longValueExact());
      }
    } else {
      packNested(type, (List<?>) value, out);
    }
  }

  private static void packNested(ColumnType type, List<?> parts, ByteSink out) {
    if (type instanceof ColumnType.ListOf list) {
      out.writeInt(parts.size());
      parts.forEach(element -> packField(list.element().type(), element, out));
    } else if (type instanceof ColumnType.MapOf map) {
      out.writeInt(parts.size());
      parts.forEach(entry -> packGroup(List.of(map.key(), map.value()), (List<?>) entry, out));
    } else {
      packGroup(((ColumnType.Struct) type).fields(), parts, out);
    }
  }

  private static void packScalar(ColumnType.Scalar type, Object value, ByteSink out) {
    switch (type) {
      case STRING -> {
        out.writeInt(((Text) value).length());
        ((Text) value).writeTo(out);
      }
      case BINARY -> {
        out.writeInt(((byte[]) value).length);
        out.write((byte[]) value);
      }
      case BOOLEAN -> out.writeLong((Boolean) value ? 1 : 0);
      case FLOAT, DOUBLE -> out.writeLong(Double.doubleToLongBits(((Number) value).doubleValue()));
      case DATE -> out.writeLong(((LocalDate) value).toEpochDay());

      case TIMESTAMP, LOCAL_TIMESTAMP -> {
        Instant instant = (Instant) value;
        out.writeLong(
            TimeUnit.SECONDS.toMicros(instant.getEpochSecond())
                + instant.get(ChronoField.MICRO_OF_SECOND));
      }
      default -> out.writeLong(((Number) value).longValue());
    }
  }
}
