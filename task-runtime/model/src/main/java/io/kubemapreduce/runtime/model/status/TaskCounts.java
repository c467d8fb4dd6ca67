package io.kubemapreduce.runtime.model.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The tasks of one kind, by state. */
public record TaskCounts(
    @JsonPropertyDescription("How many tasks there are. 0 until the input has been listed.")
        int total,
    @JsonPropertyDescription("How many are running now.") int running,
    @JsonPropertyDescription("How many are done.") int succeeded,
    @JsonPropertyDescription("How many times a task had to run again.") int retried) {
  public static final TaskCounts NONE = new TaskCounts(0, 0, 0, 0);

  public TaskCounts idle() {
    return new TaskCounts(total, 0, succeeded, retried);
  }

  public TaskCounts withoutRetries() {
    return new TaskCounts(total, running, succeeded, 0);
  }

  public TaskCounts plus(TaskCounts other) {
    return new TaskCounts(
        total + other.total,
        running + other.running,
        succeeded + other.succeeded,
        retried + other.retried);
  }
}
