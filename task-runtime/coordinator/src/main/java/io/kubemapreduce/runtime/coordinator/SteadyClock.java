package io.kubemapreduce.runtime.coordinator;

import java.util.concurrent.TimeUnit;

/** The time of day as it was at start-up, moved on by a clock that never jumps. */
final class SteadyClock {
  private static final long START_MILLIS = System.currentTimeMillis();
  private static final long START_NANOS = System.nanoTime();

  private SteadyClock() {}

  static long millis() {
    return START_MILLIS + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - START_NANOS);
  }
}
