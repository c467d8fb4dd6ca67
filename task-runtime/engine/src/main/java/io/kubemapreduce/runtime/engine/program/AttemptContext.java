package io.kubemapreduce.runtime.engine.program;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.output.TaskOutput;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.Fold;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.KeyPartitioner;
import io.kubemapreduce.runtime.engine.sort.KeySampler;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.TaskSettings;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a program has for one attempt.
 *
 * @param files the originals of the program's files, of which user code gets a {@link Workspace}
 */
public record AttemptContext(
    Assignment assignment, TaskSettings settings, Path files, SortSpace space, TaskOutput output) {
  public AttemptId attempt() {
    return assignment.attempt();
  }

  public Counters counters() {
    return space.counters();
  }

  /** Returns how the output is partitioned, for an attempt that feeds a shuffle. */
  public Sink.Shuffle shuffle() {
    return requireNonNull(assignment.shuffleOutput());
  }

  /**
   * Returns the sorter of a map's output. A total order goes by the grouper, and otherwise the
   * partitioner decides.
   */
  public ExternalSorter newSorter(
      KeyPartitioner partitioner, KeyGrouper grouper, @Nullable Fold fold) {
    Fold used = settings.combinerPasses() == 0 ? null : fold;
    int partitions = shuffle().partitions();
    return shuffle().cutsRanges()
        ? ExternalSorter.forTotalOrder(
            space,
            new KeySampler(partitions, assignment.tasks(), grouper, attempt().task().index()),
            used)
        : new ExternalSorter(space, partitions, partitioner, used);
  }
}
