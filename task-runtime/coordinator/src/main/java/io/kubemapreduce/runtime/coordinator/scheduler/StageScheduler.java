package io.kubemapreduce.runtime.coordinator.scheduler;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.StageGraph;
import io.kubemapreduce.runtime.coordinator.state.StageState;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import java.util.List;

/**
 * The layer above the tasks: it knows which stage may start, whose output must be made again, and
 * whose can go.
 *
 * <p>Output is needed while a task that reads it is waiting, or is running and has not fetched all
 * of its input. Output on a lost node that is not needed is left alone, and serves again if the
 * node comes back.
 */
final class StageScheduler {
  private final StageGraph graph;
  private final PendingTasks tasks;
  private final NodeHealth nodes;
  private final AttemptOutcomes outcomes;

  StageScheduler(StageGraph graph, PendingTasks tasks, NodeHealth nodes, AttemptOutcomes outcomes) {
    this.graph = graph;
    this.tasks = tasks;
    this.nodes = nodes;
    this.outcomes = outcomes;
  }

  /**
   * Whether a reduce stage may have workers. It may start before the maps are done, but not before
   * the stages that need the same workers.
   */
  boolean mayStart(StageState stage) {
    return stage.producers().stream()
        .allMatch(
            producer ->
                producer.id().role() == Role.MAP || (producer.isDone() && !producer.isReleased()));
  }

  void review(long nowMillis) {
    // Last first, since what one stage has to make again is a need for those before it.
    for (StageState stage : Lists.reverse(graph.stages())) {
      if (stage.shuffle() != null) {
        reviewOutput(stage, nowMillis);
      }
    }
    // Otherwise they could hold every worker, and wait for ever for a task that has none.
    tasks
        .attempts()
        .filter(
            attempt ->
                attempt.needsInput
                    && attempt.task.stage().producers().stream()
                        .anyMatch(tasks::hasWaitingPartition))
        .toList()
        .forEach(
            attempt ->
                outcomes.fail(
                    attempt,
                    TaskFailure.Blame.NOBODY,
                    "it made room for a task that it reads",
                    nowMillis));
  }

  /** Takes in what a running attempt could not fetch. */
  void noteFetchTrouble(RunningAttempt reader, MapOutputQuery query, long nowMillis) {
    query.lost().forEach(output -> outcomes.lose(output, "its output was missing from its node"));
    for (String node : query.unreachable()) {
      if (nodes.noteUnreachable(node, nowMillis)) {
        reader
            .task
            .stage()
            .producers()
            .forEach(
                producer ->
                    loseOutputsOn(
                        producer, node, "the agent on " + node + " did not serve its output"));
      }
    }
  }

  private void reviewOutput(StageState stage, long nowMillis) {
    if (stage.isReleased()) {
      if (isNeeded(stage)) {
        outcomes.recordIfOpen(new JournalEntry.StageReopened(stage.id()));
      }
    } else if (stage.isDone() && stage.consumers().stream().allMatch(StageState::isDone)) {
      outcomes.recordIfOpen(new JournalEntry.StageReleased(stage.id()));
    } else {
      for (String node : List.copyOf(stage.bytesByNode().keySet())) {
        if (nodes.isLost(node, nowMillis) && isNeeded(stage)) {
          loseOutputsOn(stage, node, "its output was lost with " + node);
        }
      }
    }
  }

  private boolean isNeeded(StageState stage) {
    List<StageState> readers = stage.consumers();
    return readers.stream().anyMatch(tasks::hasWaitingPartition)
        || tasks
            .attempts()
            .anyMatch(attempt -> attempt.needsInput && readers.contains(attempt.task.stage()));
  }

  private void loseOutputsOn(StageState stage, String node, String reason) {
    stage.outputsOn(node).forEach(output -> outcomes.lose(output, reason));
  }
}
