package io.kubemapreduce.runtime.engine.planning;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Loop;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Refuses loops that a coordinator could not hold to their end. It keeps about a kilobyte for each
 * task of each round.
 */
final class LoopSize {
  private static final long MAX_TASKS = 500_000;

  private final Map<StageId, Stage> stages;
  private final Map<String, List<StageId>> results = new HashMap<>();

  /**
   * Those of each stage, in the round that has been reached. Steps that only map may add to them
   * from round to round.
   */
  private final Map<StageId, Long> tasks = new HashMap<>();

  private long repeated;

  private LoopSize(Dataflow dataflow) {
    stages = Maps.uniqueIndex(dataflow.stages(), Stage::id);
    dataflow.steps().forEach(step -> results.put(step.name(), dataflow.resultOf(step.name())));
    dataflow.stages().forEach(stage -> tasks.put(stage.id(), count(stage)));
  }

  /** Takes stages that have their splits. */
  static void requireWithinLimit(Dataflow dataflow) {
    LoopSize size = new LoopSize(dataflow);
    dataflow.loops().forEach(size::repeat);
  }

  private void repeat(Loop loop) {
    List<Stage> body =
        stages.values().stream()
            .filter(stage -> loop.has(stage) && loop.runs(stage.id(), 2))
            .toList();
    for (int round = 2; round <= loop.rounds(); round++) {
      tasks.put(loop.entry(), count(requireNonNull(stages.get(loop.carry()))));
      long inRound = 0;
      for (Stage stage : body) {
        long count = stage.id().equals(loop.carry()) ? tasksOf(loop.entry()) : count(stage);
        tasks.put(stage.id(), count);
        inRound += count;
      }
      repeated += inRound;
      if (repeated > MAX_TASKS) {
        throw new FatalException(
            "A job's loops may repeat %d tasks, and that of the step %s would pass this in round %d, which has %d; lower repeat.rounds or the partitions, or raise splitSize."
                .formatted(MAX_TASKS, loop.lastStep(), round, inRound));
      }
    }
  }

  private long count(Stage stage) {
    if (stage.source() instanceof Source.Result result) {
      return Math.min(
          Integer.MAX_VALUE,
          requireNonNull(results.get(result.step())).stream().mapToLong(this::tasksOf).sum());
    }
    if (stage.source() instanceof Source.Shuffle shuffle) {
      return ((Sink.Shuffle)
              requireNonNull(stages.get(shuffle.producers().get(0))).lastPass().sink())
          .partitions();
    }
    return stage.splits().size();
  }

  private long tasksOf(StageId stage) {
    return tasks.getOrDefault(stage, 0L);
  }
}
