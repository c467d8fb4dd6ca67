package io.kubemapreduce.runtime.model.plan;

import com.fasterxml.jackson.annotation.JsonIgnore;

/**
 * One run of a step's program within a task.
 *
 * @param input which of the step's inputs is mapped, from 0
 */
public record Pass(String step, Pass.Kind kind, int input, Sink sink) {
  /** What is done to the records. */
  public enum Kind {
    MAP,
    REDUCE,
    /** Uploads the files that a loop's last round has kept. It runs no program. */
    PUBLISH
  }

  /** Whether it is of a step that the job's owner has named, and not of a job without steps. */
  @JsonIgnore
  public boolean isNamed() {
    return !step.isEmpty();
  }
}
