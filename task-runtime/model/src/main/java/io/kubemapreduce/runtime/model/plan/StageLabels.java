package io.kubemapreduce.runtime.model.plan;

import io.kubemapreduce.runtime.model.id.StageId;
import java.util.List;
import java.util.Optional;

/** Tells a job's owner what a stage's id stands for. */
public final class StageLabels {
  private StageLabels() {}

  /**
   * Returns such as "step offer, round 7" or "steps offer and least", and nothing for a stage that
   * has no named step.
   */
  public static Optional<String> of(Dataflow dataflow, StageId id) {
    return dataflow.stage(id).flatMap(stage -> of(stage, id.round()));
  }

  /** Does the same for a stage that is at hand. */
  public static Optional<String> of(Stage stage, int round) {
    if (!stage.firstPass().isNamed()) {
      return Optional.empty();
    }
    List<String> steps = stage.passes().stream().map(Pass::step).toList();
    return Optional.of(
        (steps.size() == 1 ? "step " : "steps ")
            + String.join(" and ", steps)
            + (round == 0 ? "" : ", round " + round));
  }

  /** Returns the label in brackets after a space, to follow an id, or the empty string. */
  public static String suffix(Dataflow dataflow, StageId id) {
    return of(dataflow, id).map(label -> " (" + label + ")").orElse("");
  }
}
