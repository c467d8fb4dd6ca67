package io.kubemapreduce.runtime.engine.planning;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Loop;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import java.util.HashMap;
import java.util.Map;

/**
 * Refuses loops that a coordinator could not hold to their end. It keeps about a kilobyte for each
 * task of each round.
 */
final class LoopSize {
  private static final long MAX_TASKS = 500_000;

  private final Dataflow dataflow;
  private final Map<StageId, Long> tasks = new HashMap<>();

  private LoopSize(Dataflow dataflow) {
    this.dataflow = dataflow;
  }

  /** Takes stages that have their splits. */
  static void requireWithinLimit(Dataflow dataflow) {
    LoopSize size = new LoopSize(dataflow);
    long total = 0;
    for (Loop loop : dataflow.loops()) {
      long each =
          dataflow.stages().stream()
              .filter(stage -> loop.has(stage) && loop.runs(stage.id(), 2))
              .mapToLong(stage -> size.tasksOf(stage.id()))
              .sum();
      total += each * (loop.rounds() - 1);
      if (total > MAX_TASKS) {
        throw new FatalException(
            "The loop of the step %s has %d tasks in each of %d rounds, and a job's loops may repeat %d in all; lower repeat.rounds or the partitions, or raise splitSize."
                .formatted(loop.lastStep(), each, loop.rounds(), MAX_TASKS));
      }
    }
  }

  private long tasksOf(StageId id) {
    Long known = tasks.get(id);
    if (known == null) {
      known = Math.min(Integer.MAX_VALUE, count(dataflow.stage(id).orElseThrow()));
      tasks.put(id, known);
    }
    return known;
  }

  private long count(Stage stage) {
    if (stage.source() instanceof Source.Result result) {
      return dataflow.resultOf(result.step()).stream().mapToLong(this::tasksOf).sum();
    }
    if (stage.source() instanceof Source.Shuffle shuffle) {
      return ((Sink.Shuffle)
              dataflow.stage(shuffle.producers().get(0)).orElseThrow().lastPass().sink())
          .partitions();
    }
    return stage.splits().size();
  }
}
