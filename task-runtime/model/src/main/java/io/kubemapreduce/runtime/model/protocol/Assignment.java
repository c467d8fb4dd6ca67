package io.kubemapreduce.runtime.model.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Sink.Shuffle;
import org.jspecify.annotations.Nullable;

/**
 * An attempt to run, with as much of its stage as it needs.
 *
 * @param tasks how many the stage has
 * @param split the input of a map
 * @param shuffleInput the input of a reducer
 * @param shuffleOutput how its records are partitioned; null if they go to the output
 * @param output where any task's files go, such as those of named outputs
 */
public record Assignment(
    AttemptId attempt,
    int tasks,
    @Nullable Split split,
    @Nullable ShuffleInput shuffleInput,
    String program,
    @Nullable Shuffle shuffleOutput,
    Sink.Output output,
    int timeoutSeconds) {
  public Assignment {
    checkArgument((split == null) != (shuffleInput == null), "%s needs one input", attempt);
  }
}
