package io.kubemapreduce.runtime.runner.local;

import com.google.common.collect.Streams;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.TaskId;
import java.util.List;
import java.util.Optional;

/**
 * A map task of an ended job, whose input this machine can read.
 *
 * @param attempt its last one
 * @param maps how many tasks its stage had
 */
public record PastMap(AttemptId attempt, Split split, int maps) {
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

  private static PastMap of(TaskId task, History history) {
    if (!task.isMap()) {
      throw new FatalException(
          task
              + " cannot be replayed: its input was the maps' output, which went with the job. Try kmr run on a part of the input.");
    }
    List<Split> splits = history.splitsOf(task.stage());
    if (task.index() >= splits.size()) {
      throw new FatalException(
          "The job has no "
              + task
              + (splits.isEmpty()
                  ? "."
                  : "; its last map is " + task.stage().task(splits.size() - 1) + "."));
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
    return new PastMap(attempt, split, splits.size());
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
