package io.kubemapreduce.runtime.engine.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.NumberFold;
import io.kubemapreduce.runtime.model.plan.Aggregate;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * {@code streaming.aggregate} on the map side. A record's key is the line's key, and its value a
 * {@link StoredDecimal}, led by a count for a mean. For {@code distinct} the whole line is the key.
 */
final class Aggregator implements NumberFold {
  private final Aggregate kind;
  private final LineCodec codec;

  Aggregator(Aggregate kind, LineCodec codec) {
    this.kind = kind;
    this.codec = codec;
  }

  /** Takes whether an empty value is a column's null, which is then left out, as in SQL. */
  LineSink into(ExternalSorter sorter, boolean hasNulls) {
    boolean dropsEmpty = hasNulls && kind != Aggregate.COUNT && kind != Aggregate.DISTINCT;
    return (line, start, length) -> {
      ByteSink record = sorter.batch().begin();
      int keyEnd = codec.encode(line, start, length, record);
      int valueLength = Math.max(0, record.length() - keyEnd - 1);
      if (dropsEmpty && record.length() == keyEnd + 1) {
        return;
      }
      if (kind == Aggregate.DISTINCT) {
        record.truncate(valueLength == 0 ? keyEnd : record.length());
        sorter.batch().end(record.length());
        return;
      }
      record.truncate(keyEnd);
      writeValue(line, start, start + length - valueLength, start + length, record);
      sorter.batch().end(keyEnd);
    };
  }

  @Override
  public void apply(ByteSource earlier, ByteSource later, ByteSink result) {
    if (kind == Aggregate.MEAN) {
      result.writeLong(earlier.readLong() + later.readLong());
    }
    if (kind == Aggregate.DISTINCT) {
      return;
    }
    if (StoredDecimal.isPacked(earlier) && StoredDecimal.isPacked(later)) {
      long one = earlier.readLong();
      long other = later.readLong();
      long folded = fold(one, other);
      if (folded != NOT_FOLDED) {
        result.writeLong(folded);
      } else {
        apply(StoredDecimal.unpack(one), StoredDecimal.unpack(other), result);
      }
    } else {
      apply(StoredDecimal.read(earlier), StoredDecimal.read(later), result);
    }
  }

  private void apply(BigDecimal one, BigDecimal other, ByteSink result) {
    StoredDecimal.write(
        switch (kind) {
          case MIN -> one.min(other);
          case MAX -> one.max(other);
          default -> one.add(other);
        },
        result);
  }

  /** The values of a mean and of distinct have other lengths, so no table folds them as numbers. */
  @Override
  public int valueBytes() {
    return Long.BYTES;
  }

  @Override
  public long fold(long earlier, long later) {
    if (kind == Aggregate.MIN || kind == Aggregate.MAX) {
      return (StoredDecimal.compare(earlier, later) <= 0) == (kind == Aggregate.MIN)
          ? earlier
          : later;
    }
    return StoredDecimal.add(earlier, later);
  }

  /** Returns the answer that a key's folded value stands for. */
  BigDecimal answer(ByteSource folded) {
    if (kind != Aggregate.MEAN) {
      BigDecimal number = StoredDecimal.read(folded);
      return number.scale() > 0 ? number.stripTrailingZeros() : number;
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
      out.writeLong(StoredDecimal.ONE);
    } else if (!StoredDecimal.parse(line, valueStart, end, out)) {
      throw Decimals.notANumber(
          "streaming.aggregate",
          Text.copyOf(line, valueStart, end - valueStart),
          Text.copyOf(line, start, end - start));
    }
  }
}
