package io.kubemapreduce.runtime.engine.sort;

/**
 * A fold whose values are, as a rule, big-endian numbers of one width, and need no bytes to be
 * folded.
 */
public interface NumberFold extends Fold {
  /**
   * Says that two values are to be kept apart. A result that happens to equal it costs only that.
   */
  long NOT_FOLDED = 0xFF5A_C3E1_7B29_D48FL;

  /** Returns the width, from 1 to 8. */
  int valueBytes();

  /** Does as {@link #apply} does, with each value in the low bytes of a long. */
  long fold(long earlier, long later);
}
