package io.kubemapreduce.api;

import java.util.function.LongBinaryOperator;

/**
 * Folds two values of one key into one, on the map side, so that less has to be sorted and sent.
 *
 * <p>The engine may apply it never, once or many times, so the reducer's answer must not depend on
 * that. Sums, minima and maxima qualify; a mean does not. The order of values is kept, so it need
 * not be commutative.
 */
@FunctionalInterface
public interface Combiner<V> {
  /** Returns one value that stands for both. */
  V combine(V earlier, V later);

  /** Returns a combiner for {@link Codecs#LONG} that is faster than the same lambda on its own. */
  static Combiner<Long> ofLongs(LongBinaryOperator operator) {
    return new LongCombiner(operator);
  }
}
