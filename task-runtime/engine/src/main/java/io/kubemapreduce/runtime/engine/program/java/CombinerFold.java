package io.kubemapreduce.runtime.engine.program.java;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Codec;
import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Combiner;
import io.kubemapreduce.api.LongCombiner;
import io.kubemapreduce.runtime.engine.sort.Fold;
import io.kubemapreduce.runtime.engine.sort.NumberFold;
import java.util.function.LongBinaryOperator;

/** A user's combiner, for values that are encoded. */
class CombinerFold<V> implements Fold {
  private final Codec<V> codec;
  private final Combiner<V> combiner;

  private CombinerFold(Codec<V> codec, Combiner<V> combiner) {
    this.codec = codec;
    this.combiner = combiner;
  }

  @SuppressWarnings("unchecked") // The codec's identity shows what V is.
  static <V> Fold of(Codec<V> codec, Combiner<V> combiner) {
    if (codec.equals(Codecs.LONG)) {
      return new OfLongs((Combiner<Long>) combiner);
    }
    return codec.equals(Codecs.INT)
        ? new OfInts((Combiner<Integer>) combiner)
        : new CombinerFold<>(codec, combiner);
  }

  @Override
  public void apply(ByteSource earlier, ByteSource later, ByteSink result) {
    codec.writeLast(combiner.combine(codec.readLast(earlier), codec.readLast(later)), result);
  }

  /** Both codecs store a number with its sign bit flipped. */
  private static final class OfLongs extends CombinerFold<Long> implements NumberFold {
    private final LongBinaryOperator operator;

    OfLongs(Combiner<Long> combiner) {
      super(Codecs.LONG, combiner);
      operator = combiner instanceof LongCombiner unboxed ? unboxed.operator() : combiner::combine;
    }

    @Override
    public int valueBytes() {
      return Long.BYTES;
    }

    @Override
    public long fold(long earlier, long later) {
      return operator.applyAsLong(earlier ^ Long.MIN_VALUE, later ^ Long.MIN_VALUE)
          ^ Long.MIN_VALUE;
    }
  }

  private static final class OfInts extends CombinerFold<Integer> implements NumberFold {
    OfInts(Combiner<Integer> combiner) {
      super(Codecs.INT, combiner);
    }

    @Override
    public int valueBytes() {
      return Integer.BYTES;
    }

    @Override
    public long fold(long earlier, long later) {
      return Integer.toUnsignedLong(
          super.combiner.combine((int) earlier ^ Integer.MIN_VALUE, (int) later ^ Integer.MIN_VALUE)
              ^ Integer.MIN_VALUE);
    }
  }
}
