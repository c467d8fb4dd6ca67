package io.kubemapreduce.runtime.model.status;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** How far one step of a job has come. */
public record StepProgress(
    @JsonPropertyDescription("The step's name.") String name,
    @JsonPropertyDescription(
            "Pending, Mapping, Reducing, Succeeded once its tasks are done, or Failed if it was under way when the job failed.")
        Phase phase,
    @JsonPropertyDescription("The round of its loop, from 1. Unset outside loops.")
        @Nullable Integer round,
    @JsonPropertyDescription("Its map tasks, of all rounds.") TaskCounts maps,
    @JsonPropertyDescription("Its reduce tasks, of all rounds.") TaskCounts reduces) {

  /** Whether the step has begun and not succeeded. */
  @JsonIgnore
  public boolean isUnderWay() {
    return phase != Phase.PENDING && phase != Phase.SUCCEEDED;
  }

  /** Returns this step as one of a job that runs no task, and is in the given phase. */
  StepProgress idle(Phase jobPhase) {
    Phase stopped = jobPhase == Phase.FAILED && isUnderWay() ? Phase.FAILED : phase;
    return new StepProgress(name, stopped, round, maps.idle(), reduces.idle());
  }

  public StepProgress withoutRetries() {
    return new StepProgress(name, phase, round, maps.withoutRetries(), reduces.withoutRetries());
  }

  StepProgress succeeded() {
    return new StepProgress(name, Phase.SUCCEEDED, round, maps, reduces);
  }
}
