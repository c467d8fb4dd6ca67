package io.kubemapreduce.runtime.engine.input.row;

import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.UUID;

/** The values that Parquet and Avro store in the same bytes. */
public final class FixedValues {
  public static final List<String> DURATION_FIELDS = List.of("months", "days", "millis");

  private FixedValues() {}

  /** Takes 16 bytes. */
  public static Text uuid(byte[] bytes, int start) {
    ByteBuffer in = ByteBuffer.wrap(bytes).position(start);
    return Text.of(new UUID(in.getLong(), in.getLong()).toString());
  }

  /** Takes 12 bytes, which Parquet calls an interval. */
  public static Row duration(byte[] bytes, int start) {
    ByteBuffer in = ByteBuffer.wrap(bytes).position(start).order(ByteOrder.LITTLE_ENDIAN);
    return new Row(
        DURATION_FIELDS,
        List.of(
            Integer.toUnsignedLong(in.getInt()),
            Integer.toUnsignedLong(in.getInt()),
            Integer.toUnsignedLong(in.getInt())));
  }
}
