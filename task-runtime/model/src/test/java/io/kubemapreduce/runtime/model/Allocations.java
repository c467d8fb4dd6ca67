package io.kubemapreduce.runtime.model;

import java.lang.management.ManagementFactory;

/** Lets a test cap the memory that some work takes. */
public final class Allocations {
  private Allocations() {}

  /** Returns how many bytes this thread has allocated so far. */
  public static long ofThisThread() {
    return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getCurrentThreadAllocatedBytes();
  }
}
