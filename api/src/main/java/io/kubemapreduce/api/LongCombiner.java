package io.kubemapreduce.api;

import java.util.function.LongBinaryOperator;

/**
 * A combiner of longs that the engine can apply without boxing them. See {@link Combiner#ofLongs}.
 */
public record LongCombiner(LongBinaryOperator operator) implements Combiner<Long> {
  @Override
  public Long combine(Long earlier, Long later) {
    return operator.applyAsLong(earlier, later);
  }
}
