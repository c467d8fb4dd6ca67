package io.kubemapreduce.api;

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
}
