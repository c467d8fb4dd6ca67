package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.output.RecordOutput;
import io.kubemapreduce.runtime.engine.output.TaskOutput;
import io.kubemapreduce.runtime.engine.result.ResultWriter;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.Fold;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.KeyPartitioner;
import io.kubemapreduce.runtime.engine.sort.KeySampler;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.TaskSettings;
import io.kubemapreduce.runtime.model.protocol.AssignedPass;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a program has for one pass of one attempt.
 *
 * @param files the originals of the program's files by name, of which user code gets a {@link
 *     Workspace}
 * @param result takes the step's result for later steps
 */
public record AttemptContext(
    Assignment assignment,
    AssignedPass work,
    TaskSettings settings,
    Map<String, Path> files,
    SortSpace space,
    TaskOutput output,
    ResultWriter result) {
  public AttemptId attempt() {
    return assignment.attempt();
  }

  public Counters counters() {
    return space.counters();
  }

  /** Returns which of its step's inputs it maps. */
  public int input() {
    return work.pass().input();
  }

  /**
   * Returns how a mapper's records are cut. Another step's are plain lines, even in the place of a
   * loop's first input.
   */
  public InputOptions inputOptions() {
    return assignment.split() == null ? InputOptions.DEFAULT : settings.inputs().get(input());
  }

  /** Returns the counter of the records that it gives out. */
  public static EngineCounter outputCounterOf(Pass pass) {
    return pass.kind() == Pass.Kind.MAP
        ? EngineCounter.MAP_OUTPUT_RECORDS
        : EngineCounter.REDUCE_OUTPUT_RECORDS;
  }

  /**
   * Returns the output for the step's result, unless that goes only to later steps. It counts its
   * records, which the program must otherwise add to the {@link #outputCounter}.
   */
  public @Nullable RecordOutput mainOutput() {
    boolean isWanted =
        attempt().stage().round() == 0
            || (work.pass().sink() instanceof Sink.Result sink && sink.holdsFiles());
    return work.output() != null && isWanted ? output.main() : null;
  }

  public EngineCounter outputCounter() {
    return outputCounterOf(work.pass());
  }

  /** Returns how the output is partitioned, for a pass that feeds a shuffle. */
  public Sink.Shuffle shuffle() {
    return (Sink.Shuffle) work.pass().sink();
  }

  /**
   * Returns the sorter of a map's output. A total order goes by the grouper, and otherwise the
   * partitioner decides.
   */
  public ExternalSorter newSorter(
      KeyPartitioner partitioner, KeyGrouper grouper, @Nullable Fold fold) {
    Fold used = settings.combinerPasses() == 0 ? null : fold;
    int partitions = shuffle().partitions();
    ExternalSorter sorter =
        shuffle().cutsRanges()
            ? ExternalSorter.forTotalOrder(
                space,
                assignment
                    .splitName()
                    .map(
                        name ->
                            new KeySampler(
                                partitions,
                                KeySampler.roundedMaps(assignment.tasks()),
                                grouper,
                                name.hashCode()))
                    .orElseGet(
                        () ->
                            new KeySampler(
                                partitions, assignment.tasks(), grouper, attempt().task().index())),
                used)
            : new ExternalSorter(space, partitions, partitioner, used);
    return sorter.forShuffle();
  }
}
