package io.kubemapreduce.runtime.model.plan;

import io.kubemapreduce.runtime.model.id.StageId;
import java.util.Optional;

/** Tells a job's owner what a stage's id stands for. */
public final class StageLabels {
  private StageLabels() {}

  /**
   * Returns such as "step offer, round 7" or "steps offer and least", and nothing for a stage that
   * has no named step.
   */
  public static Optional<String> of(Dataflow dataflow, StageId id) {
    return dataflow
        .stage(id)
        .filter(stage -> dataflow.hasSteps())
        .map(stage -> stage.passes().stream().map(Pass::step).distinct().toList())
        .map(steps -> (steps.size() == 1 ? "step " : "steps ") + String.join(" and ", steps))
        .map(steps -> id.round() == 0 ? steps : steps + ", round " + id.round());
  }

  /** Returns the label in brackets after a space, to follow an id, or the empty string. */
  public static String suffix(Dataflow dataflow, StageId id) {
    return of(dataflow, id).map(label -> " (" + label + ")").orElse("");
  }
}
