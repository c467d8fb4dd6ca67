package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;

/** Makes one value of two that have the same key. It must be associative. */
@FunctionalInterface
public interface Fold {
  /**
   * A value that has grown to this size is left as it is. Each fold copies it, so folding on into
   * something like a list would take quadratic time and unbounded memory.
   */
  int MAX_VALUE_BYTES = 1024;

  /** Appends the value that stands for both. */
  void apply(ByteSource earlier, ByteSource later, ByteSink result);
}
