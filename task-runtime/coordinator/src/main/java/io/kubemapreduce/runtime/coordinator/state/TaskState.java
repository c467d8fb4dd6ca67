package io.kubemapreduce.runtime.coordinator.state;

import org.jspecify.annotations.Nullable;

/** What the journal says of one task. */
public final class TaskState {
  /** The latest result that was chosen. It stays when the task has to run again. */
  JournalEntry.@Nullable AttemptSucceeded chosen;

  public boolean isDone;

  /** Attempts that failed through the program's fault. */
  public int failures;

  /** Attempts and outputs that the infrastructure spoiled. */
  public int infrastructureFailures;
}
