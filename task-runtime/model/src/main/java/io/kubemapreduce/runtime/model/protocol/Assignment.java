package io.kubemapreduce.runtime.model.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Facet;
import io.kubemapreduce.runtime.model.plan.Pass;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * @param keptBy for a map whose output is kept for later runs, as its stage has it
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
    @Nullable Map<Facet, String> keptBy,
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
        keptBy,
        timeoutSeconds,
        asLastRetry);
  }

  /**
   * Returns the name of a kept map's split. The map's output goes by this and not by its task's
   * number.
   */
  public Optional<String> splitName() {
    if (keptBy == null || split == null) {
      return Optional.empty();
    }
    Pass map = passes.get(0).pass();
    return Optional.of(split.nameIn(map.step(), map.input()));
  }

  /** Returns the task's name as its program and its files have it. */
  public String taskName() {
    return splitName().map(name -> "map-" + name).orElse(attempt.task().toString());
  }

  /** Whether it has to fetch what other tasks have made. */
  public boolean readsTasks() {
    return shuffleInput != null || passes.stream().anyMatch(pass -> !pass.files().isEmpty());
  }
}
