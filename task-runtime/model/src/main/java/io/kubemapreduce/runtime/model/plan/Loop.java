package io.kubemapreduce.runtime.model.plan;

import io.kubemapreduce.runtime.model.id.StageId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps whose stages are added anew for each round.
 *
 * @param rounds how many there are or, with a counter, may be
 * @param untilZero the counter that ends it
 * @param entry maps the first step's first input, in round 1
 * @param carry takes its place in later rounds, and maps the result of the round before
 * @param once the stages whose input never changes, which all rounds share
 * @param saveEvery after how many rounds the result goes to the store, and not to the nodes; 0 for
 *     never
 */
public record Loop(
    List<String> steps,
    int rounds,
    @Nullable String untilZero,
    StageId entry,
    StageId carry,
    List<StageId> once,
    int saveEvery) {
  public String lastStep() {
    return steps.get(steps.size() - 1);
  }

  /** Whether a stage belongs to the rounds. One that publishes the last round comes after them. */
  public boolean has(Stage stage) {
    return steps.contains(stage.firstPass().step())
        && stage.firstPass().kind() != Pass.Kind.PUBLISH;
  }

  /** Whether a round has one of the loop's stages to itself. */
  public boolean runs(StageId stage, int round) {
    return round == 1 ? !stage.equals(carry) : !stage.equals(entry) && !once.contains(stage);
  }

  /** Returns the stage that does the work of one of the loop's stages for a round. */
  public StageId inRound(StageId stage, int round) {
    if (once.contains(stage)) {
      return stage.inRound(1);
    }
    return (stage.equals(entry) && round > 1 ? carry : stage).inRound(round);
  }

  /** Whether a round is known beforehand to be followed by another. */
  public boolean surelyGoesOnAfter(int round) {
    return untilZero == null && round < rounds;
  }

  public boolean saves(int round) {
    return saveEvery > 0 && round % saveEvery == 0 && round < rounds;
  }
}
