package io.kubemapreduce.runtime.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.crds.job.Aggregate;
import io.kubemapreduce.runtime.sort.Fold;
import io.kubemapreduce.runtime.sort.RecordSink;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * {@code streaming.aggregate} on the map side. A record's key is the line's key, and its value a
 * {@link StoredDecimal}, led by a count for a mean. For {@code distinct} the whole line is the key.
 */
final class Aggregator implements Fold {
  private final Aggregate kind;
  private final LineCodec codec;

  Aggregator(Aggregate kind, LineCodec codec) {
    this.kind = kind;
    this.codec = codec;
  }

  LineSink into(RecordSink sorter) {
    ByteSink record = new ByteSink();
    return (line, start, length) -> {
      record.clear();
      int keyEnd = codec.encode(line, start, length, record);
      int valueLength = Math.max(0, record.length() - keyEnd - 1);
      if (kind == Aggregate.DISTINCT) {
        sorter.add(record.array(), 0, valueLength == 0 ? keyEnd : record.length(), 0);
        return;
      }
      record.truncate(keyEnd);
      writeValue(line, start, start + length - valueLength, start + length, record);
      sorter.add(record.array(), 0, keyEnd, record.length() - keyEnd);
    };
  }

  @Override
  public void apply(ByteSource earlier, ByteSource later, ByteSink result) {
    switch (kind) {
      case SUM, COUNT -> StoredDecimal.add(earlier, later, result);
      case MIN ->
          StoredDecimal.write(StoredDecimal.read(earlier).min(StoredDecimal.read(later)), result);
      case MAX ->
          StoredDecimal.write(StoredDecimal.read(earlier).max(StoredDecimal.read(later)), result);
      case MEAN -> {
        result.writeLong(earlier.readLong() + later.readLong());
        StoredDecimal.add(earlier, later, result);
      }
      case DISTINCT -> {}
    }
  }

  /** Returns the answer that a key's folded value stands for. */
  BigDecimal answer(ByteSource folded) {
    if (kind != Aggregate.MEAN) {
      return StoredDecimal.read(folded).stripTrailingZeros();
    }
    BigDecimal count = BigDecimal.valueOf(folded.readLong());
    return StoredDecimal.read(folded).divide(count, MathContext.DECIMAL128).stripTrailingZeros();
  }

  boolean countsDistinct() {
    return kind == Aggregate.DISTINCT;
  }

  private void writeValue(byte[] line, int start, int valueStart, int end, ByteSink out) {
    if (kind == Aggregate.MEAN) {
      out.writeLong(1);
    }
    if (kind == Aggregate.COUNT) {
      StoredDecimal.write(0, 1, out);
    } else if (!StoredDecimal.parse(line, valueStart, end, out)) {
      throw Decimals.notANumber(
          "spec.streaming.aggregate",
          Text.copyOf(line, valueStart, end - valueStart),
          Text.copyOf(line, start, end - start));
    }
  }
}
