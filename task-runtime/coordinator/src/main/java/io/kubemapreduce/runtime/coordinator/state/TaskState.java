package io.kubemapreduce.runtime.coordinator.state;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the journal says of one task. */
public final class TaskState {
  private final StageState stage;
  private final int index;

  /** The latest result that was chosen. It stays when the task has to run again. */
  JournalEntry.@Nullable AttemptSucceeded chosen;

  /** Whether that result rests on the outputs that its producers have now chosen. */
  boolean isCurrent;

  /** Whether it is current, and nobody needs it made again. */
  boolean isDone;

  /** Attempts that failed through the program's fault, or a bug of ours. */
  int codeFailures;

  /** Attempts and outputs that the infrastructure spoiled. */
  int infrastructureFailures;

  TaskState(StageState stage, int index) {
    this.stage = stage;
    this.index = index;
  }

  public TaskId id() {
    return stage.id().task(index);
  }

  public StageState stage() {
    return stage;
  }

  /** Returns the input of a map. */
  public @Nullable Split split() {
    return stage.splits().isEmpty() ? null : stage.splits().get(index);
  }

  public boolean isDone() {
    return isDone;
  }

  public int failures() {
    return codeFailures + infrastructureFailures;
  }

  /** Whether it has failed too often to be tried again. */
  public boolean isExhausted() {
    return codeFailures >= stage.policy().maxAttempts()
        || infrastructureFailures >= JobState.MAX_INFRASTRUCTURE_FAILURES;
  }

  /** Returns what the chosen attempt left for other tasks, and where. */
  Optional<MapOutput> output() {
    return Optional.ofNullable(chosen)
        .map(
            success ->
                new MapOutput(
                    success.result().attempt(),
                    stage.isSaved() ? MapOutput.STORE : success.span().node(),
                    success.result().outputDigest()));
  }

  TaskResult result() {
    return requireNonNull(chosen).result();
  }

  @Override
  public String toString() {
    return id() + " (" + stage.describe(this) + ")";
  }
}
