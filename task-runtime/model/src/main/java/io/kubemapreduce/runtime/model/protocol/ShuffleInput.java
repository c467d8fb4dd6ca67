package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.id.TaskId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The output of other stages that a task reads.
 *
 * @param producers in the order of their step's inputs, or of its parts
 * @param outputs how many of their tasks it reads
 * @param cutsRanges whether a reducer's share is a range of keys
 * @param onlyTask the one task, if it reads a single part of a result
 */
public record ShuffleInput(
    List<StageId> producers, int outputs, boolean cutsRanges, @Nullable Integer onlyTask) {
  public static ShuffleInput ofPart(TaskId task) {
    return new ShuffleInput(List.of(task.stage()), 1, false, task.index());
  }
}
