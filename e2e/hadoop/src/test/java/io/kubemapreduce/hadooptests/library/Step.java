package io.kubemapreduce.hadooptests.library;

/** Reaches the tasks only through {@code -libjars}. */
public final class Step {
  private Step() {}

  public static long after(long number) {
    return number / 10;
  }
}
