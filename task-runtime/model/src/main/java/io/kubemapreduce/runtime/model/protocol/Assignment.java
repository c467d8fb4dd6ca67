package io.kubemapreduce.runtime.model.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An attempt to run, with as much of its stage as it needs.
 *
 * @param tasks how many the stage has
 * @param split its input, on a map pod
 * @param shuffleInput its input, on a reduce pod
 * @param previousCounters the program's own, in a loop's round before
 * @param jobOutput holds the rounds that are saved
 * @param isSaved whether its output goes there, and not to its node
 * @param isLastRetry whether the program has failed before and gets no attempt after this one,
 *     which may therefore spend time on learning where it fails
 */
public record Assignment(
    AttemptId attempt,
    int tasks,
    @Nullable Split split,
    @Nullable ShuffleInput shuffleInput,
    List<AssignedPass> passes,
    CounterValues previousCounters,
    Destination jobOutput,
    boolean isSaved,
    int timeoutSeconds,
    boolean isLastRetry) {
  public Assignment {
    checkArgument(
        (split == null) != (shuffleInput == null) && !passes.isEmpty(),
        "%s needs one input, and a pass",
        attempt);
  }

  /** Returns it with other passes, and as a last retry or not. */
  public Assignment with(List<AssignedPass> others, boolean asLastRetry) {
    return new Assignment(
        attempt,
        tasks,
        split,
        shuffleInput,
        others,
        previousCounters,
        jobOutput,
        isSaved,
        timeoutSeconds,
        asLastRetry);
  }

  /** Whether it has to fetch what other tasks have made. */
  public boolean readsTasks() {
    return shuffleInput != null || passes.stream().anyMatch(pass -> !pass.files().isEmpty());
  }
}
