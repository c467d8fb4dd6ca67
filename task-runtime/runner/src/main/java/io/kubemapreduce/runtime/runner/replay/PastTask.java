package io.kubemapreduce.runtime.runner.replay;

import com.google.common.collect.Streams;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.StageLabels;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A task of an ended job.
 *
 * @param attempt its last one
 * @param dataflow the job's, with the splits that it read
 */
public record PastTask(AttemptId attempt, Dataflow dataflow) {
  /** Returns the task of a name such as {@code map-00003}, or throws {@link FatalException}. */
  public static PastTask named(String name, History history) {
    TaskId task;
    try {
      task = name.contains(".") ? AttemptId.parse(name).task() : TaskId.parse(name);
    } catch (IllegalArgumentException e) {
      throw new FatalException(name + " is not the name of a task, such as map-00003.", e);
    }
    return of(task, history);
  }

  /**
   * Returns the task that its program or its input failed last, or throws {@link FatalException}.
   */
  public static PastTask lastFailed(History history) {
    TaskId task =
        Streams.findLast(failuresOf(history).filter(failure -> failure.blame().isReproducible()))
            .orElseThrow(
                () ->
                    new FatalException(
                        "No task failed because of the job's program or input. To replay one all the same, name it, as in map-00000."))
            .attempt()
            .task();
    return of(task, history);
  }

  public TaskId task() {
    return attempt.task();
  }

  /** Names it with its step, and a map with its split. */
  public String describe() {
    return task()
        + StageLabels.suffix(dataflow, attempt.stage())
        + (task().isMap() ? " on " + stage().splits().get(task().index()) : "");
  }

  Stage stage() {
    return dataflow.stage(attempt.stage()).orElseThrow();
  }

  /** Takes a clause. */
  FatalException refusal(String why) {
    return new FatalException(task() + " cannot be replayed: " + why + ".");
  }

  private static PastTask of(TaskId named, History history) {
    if (history.splits().stream().anyMatch(split -> split.chunks().isEmpty())) {
      throw Replay.notOfHadoop();
    }
    Dataflow dataflow =
        history.dataflow().orElseThrow(() -> new FatalException("The job has no " + named + "."));
    Stage stage = dataflow.stage(named.stage()).orElseThrow(() -> noSuch(named, dataflow));
    TaskId task = withRound(named, stage, dataflow);
    int tasks = tasksOf(stage, dataflow);
    if (task.index() >= tasks) {
      throw new FatalException(
          "The job has no "
              + task
              + (tasks == 0
                  ? "."
                  : "; the last of its kind is " + task.stage().task(tasks - 1) + "."));
    }
    AttemptId attempt =
        Streams.findLast(
                failuresOf(history).map(TaskFailure::attempt).filter(id -> id.task().equals(task)))
            .orElse(new AttemptId(task, 1, 1));
    return new PastTask(attempt, dataflow);
  }

  private static Stream<TaskFailure> failuresOf(History history) {
    return history
        .entriesOf(JournalEntry.AttemptFailed.class)
        .map(JournalEntry.AttemptFailed::failure);
  }

  /** In a loop, a name with no round means the first that has such a task. */
  private static TaskId withRound(TaskId task, Stage stage, Dataflow dataflow) {
    int round = task.stage().round();
    if (round == 0) {
      return firstOf(stage, dataflow).task(task.index());
    }
    if (dataflow.loops().stream()
        .noneMatch(
            loop -> loop.has(stage) && round <= loop.rounds() && loop.runs(stage.id(), round))) {
      throw noSuch(task, dataflow);
    }
    return task;
  }

  private static StageId firstOf(Stage stage, Dataflow dataflow) {
    return dataflow.loops().stream()
        .filter(loop -> loop.has(stage))
        .findFirst()
        .map(loop -> stage.id().inRound(loop.runs(stage.id(), 1) ? 1 : 2))
        .orElse(stage.id());
  }

  /** A stage that maps a result has as many tasks as that has parts, which only a run shows. */
  private static int tasksOf(Stage stage, Dataflow dataflow) {
    if (stage.source() instanceof Source.Shuffle shuffle) {
      Stage producer = dataflow.stage(shuffle.producers().get(0)).orElseThrow();
      return ((Sink.Shuffle) producer.lastPass().sink()).partitions();
    }
    return stage.source() instanceof Source.Result ? Integer.MAX_VALUE : stage.splits().size();
  }

  private static FatalException noSuch(TaskId task, Dataflow dataflow) {
    return new FatalException(
        "The job has no %s; its tasks begin with %s."
            .formatted(
                task,
                dataflow.stages().stream()
                    .map(
                        stage ->
                            firstOf(stage, dataflow).task(0)
                                + StageLabels.suffix(dataflow, stage.id()))
                    .collect(Collectors.joining(", "))));
  }
}
