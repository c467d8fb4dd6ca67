package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.output.TaskOutput;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.Fold;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.KeyPartitioner;
import io.kubemapreduce.runtime.engine.sort.KeySampler;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.Trial;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a program has for one attempt.
 *
 * @param maps how many map tasks the job has
 * @param files the originals of {@code spec.files}, of which user code gets a {@link Workspace}
 */
public record AttemptContext(
    AttemptId attempt,
    int maps,
    JobSpec spec,
    Path files,
    SortSpace space,
    TaskOutput output,
    Trial trial) {
  public Counters counters() {
    return space.counters();
  }

  public int partitions() {
    return spec.reduceOrDefault().partitionsOrDefault();
  }

  /**
   * Returns the sorter of a map's output. A total order goes by the grouper, and otherwise the
   * partitioner decides.
   */
  public ExternalSorter newSorter(
      KeyPartitioner partitioner, KeyGrouper grouper, @Nullable Fold fold) {
    Fold used = trial.combinerPasses() == 0 ? null : fold;
    return spec.reduceOrDefault().cutsRanges()
        ? ExternalSorter.forTotalOrder(
            space, new KeySampler(partitions(), maps, grouper, attempt.task().index()), used)
        : new ExternalSorter(space, partitions(), partitioner, used);
  }
}
