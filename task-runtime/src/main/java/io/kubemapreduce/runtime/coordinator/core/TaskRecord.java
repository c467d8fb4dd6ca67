package io.kubemapreduce.runtime.coordinator.core;

import org.jspecify.annotations.Nullable;

/** What the journal says of one task. */
final class TaskRecord {
  /** The latest result that was chosen. It stays when the task has to run again. */
  Entry.@Nullable AttemptSucceeded chosen;

  boolean isDone;

  /** Attempts that failed through the program's fault. */
  int failures;

  /** Attempts and outputs that the infrastructure spoiled. */
  int setbacks;
}
