package io.kubemapreduce.runtime.engine.sort;

/** Says which keys must stay in one partition of a total order. */
@FunctionalInterface
public interface KeyGrouper {
  /** Keeps only equal keys together. */
  KeyGrouper WHOLE_KEY = (bytes, start, length) -> length;

  /** Returns how many of a key's first bytes it shares with the rest of its group. */
  int groupLength(byte[] bytes, int start, int length);
}
