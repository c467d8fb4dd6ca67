package io.kubemapreduce.runtime.runner.local;

import com.google.common.collect.Streams;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Loop;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.StageLabels;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A map task of an ended job, whose input this machine can read.
 *
 * @param attempt its last one
 * @param maps how many tasks its stage had
 * @param pass which input of which step it read
 */
public record PastMap(AttemptId attempt, Split split, int maps, Pass pass) {
  /** Returns the map of a name such as {@code map-00003}, or throws {@link FatalException}. */
  public static PastMap named(String name, History history) {
    TaskId task;
    try {
      task = name.contains(".") ? AttemptId.parse(name).task() : TaskId.parse(name);
    } catch (IllegalArgumentException e) {
      throw new FatalException(name + " is not the name of a task, such as map-00003.", e);
    }
    return of(task, history);
  }

  /**
   * Returns the map that its program or its input failed last, or throws {@link FatalException}.
   */
  public static PastMap lastFailed(History history) {
    TaskId task =
        Streams.findLast(
                history
                    .entriesOf(JournalEntry.AttemptFailed.class)
                    .map(JournalEntry.AttemptFailed::failure)
                    .filter(failure -> failure.blame().isReproducible()))
            .orElseThrow(
                () ->
                    new FatalException(
                        "No task failed because of the job's program or input. To replay a map all the same, name it, as in map-00000."))
            .attempt()
            .task();
    return of(task, history);
  }

  public TaskId task() {
    return attempt.task();
  }

  private static PastMap of(TaskId named, History history) {
    Optional<Dataflow> steps = history.dataflowOfSteps();
    TaskId task = steps.map(dataflow -> inSteps(named, dataflow)).orElse(named);
    if (!task.isMap()) {
      throw new FatalException(
          task
              + " cannot be replayed: its input was the maps' output, which went with the job. Try kmr run on a part of the input.");
    }
    List<Split> splits = history.splitsOf(task.stage());
    if (steps.isEmpty() && task.stage().round() > 0) {
      throw new FatalException("The job has no " + task + ".");
    }
    if (task.index() >= splits.size()) {
      throw new FatalException(
          "The job has no "
              + task
              + (splits.isEmpty()
                  ? "."
                  : (steps.isEmpty() ? "; its last map is " : "; the last map of that input is ")
                      + task.stage().task(splits.size() - 1)
                      + "."));
    }
    Split split = splits.get(task.index());
    requireWithinReach(task, split);
    Optional<JournalEntry.AttemptFailed> failure =
        Streams.findLast(
            history
                .entriesOf(JournalEntry.AttemptFailed.class)
                .filter(failed -> failed.failure().attempt().task().equals(task)));
    AttemptId attempt =
        failure.map(failed -> failed.failure().attempt()).orElse(new AttemptId(task, 1, 1));
    Stage stage =
        history.stages().stream()
            .filter(each -> each.id().equals(task.stage().inRound(0)))
            .findFirst()
            .orElseThrow();
    return new PastMap(attempt, split, splits.size(), stage.firstPass());
  }

  /** Returns a task that read files. In a loop, a name with no round means the first. */
  private static TaskId inSteps(TaskId task, Dataflow dataflow) {
    Stage stage = dataflow.stage(task.stage()).orElseThrow(() -> noSuch(task, dataflow));
    Optional<Loop> loop = dataflow.loops().stream().filter(each -> each.has(stage)).findFirst();
    int round = task.stage().round();
    if (round > 0
        && loop.filter(own -> round <= own.rounds() && own.runs(stage.id(), round)).isEmpty()) {
      throw noSuch(task, dataflow);
    }
    String refusal = task + StageLabels.suffix(dataflow, task.stage()) + " cannot be replayed: ";
    if (!task.isMap()) {
      throw new FatalException(
          refusal
              + "its input was the output of other tasks, which went with the job. Try kmr run on a part of the input.");
    }
    if (round > 1) {
      // Files are mapped again only for a step that has such a file.
      throw new FatalException(
          refusal
              + "it needs a result of its round as a file, and the counters of the round before, which went with the job. Try kmr run on a part of the input.");
    }
    return task.stage().inRound(loop.isPresent() ? 1 : 0).task(task.index());
  }

  private static FatalException noSuch(TaskId task, Dataflow dataflow) {
    return new FatalException(
        "The job has no %s; its maps of files begin with %s."
            .formatted(
                task,
                dataflow.stages().stream()
                    .filter(stage -> stage.id().role() == Role.MAP)
                    .map(
                        stage ->
                            firstTaskOf(stage, dataflow) + StageLabels.suffix(dataflow, stage.id()))
                    .collect(Collectors.joining(", "))));
  }

  private static TaskId firstTaskOf(Stage stage, Dataflow dataflow) {
    return stage
        .id()
        .inRound(dataflow.loops().stream().anyMatch(loop -> loop.has(stage)) ? 1 : 0)
        .task(0);
  }

  private static void requireWithinReach(TaskId task, Split split) {
    if (split.needsHolder()) {
      throw new FatalException(
          "%s cannot be replayed: its input, %s, is in a node dataset, which only the cluster can read."
              .formatted(task, split));
    }
    if (split.chunks().isEmpty()) {
      throw Replay.notOfHadoop();
    }
  }
}
