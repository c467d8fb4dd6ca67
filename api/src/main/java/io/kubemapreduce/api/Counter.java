package io.kubemapreduce.api;

/** A number that is summed over all of a job's tasks. */
public interface Counter {
  /** Adds to the counter. */
  void add(long amount);

  /** Adds one. */
  default void increment() {
    add(1);
  }
}
