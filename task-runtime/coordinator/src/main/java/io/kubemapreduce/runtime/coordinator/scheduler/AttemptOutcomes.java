package io.kubemapreduce.runtime.coordinator.scheduler;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.Policy;
import io.kubemapreduce.runtime.coordinator.state.TaskState;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Settles attempts: what each end means for its task, for other tasks and for the job. */
final class AttemptOutcomes {
  private static final long MAX_REST_MILLIS = 30_000;

  private final Policy policy;
  private final JobState state;
  private final PendingTasks tasks;
  private final List<JournalEntry> unwritten = new ArrayList<>();
  private @Nullable TaskFailure latestFailure;

  AttemptOutcomes(Policy policy, JobState state, PendingTasks tasks) {
    this.policy = policy;
    this.state = state;
    this.tasks = tasks;
  }

  /** Makes a fact true, and queues it for the journal. */
  void record(JournalEntry entry) {
    unwritten.add(entry);
    state.apply(entry).forEach(tasks::requeue);
  }

  List<JournalEntry> drainJournal() {
    List<JournalEntry> entries = List.copyOf(unwritten);
    unwritten.clear();
    return entries;
  }

  /** Chooses an attempt's result, unless it rests on map output that has been replaced since. */
  boolean succeed(RunningAttempt attempt, TaskResult result, long nowMillis) {
    TaskId task = attempt.id.task();
    if (!task.isMap() && !state.isCurrentInput(result.digest())) {
      fail(
          attempt,
          TaskFailure.Blame.NOBODY,
          "a map that it had read ran again, with other output",
          nowMillis);
      return false;
    }
    Optional<String> refusal = state.counterRefusal(result);
    if (refusal.isPresent()) {
      fail(attempt, TaskFailure.Blame.JOB, refusal.get(), nowMillis);
      return false;
    }
    tasks.attemptsOf(task).forEach(tasks::end);
    attempt.seat.infrastructureFailuresInARow = 0;
    record(new JournalEntry.AttemptSucceeded(result, attempt.spanUntil(nowMillis)));
    commitIfDone();
    return true;
  }

  /** Pins the files that nobody has seen yet, and fails the job if another has changed. */
  boolean pin(Map<String, String> versions) {
    MapDifference<String, String> difference = Maps.difference(state.programVersions(), versions);
    Optional<String> changed = difference.entriesDiffering().keySet().stream().findFirst();
    if (changed.isPresent()) {
      failJob(
          "The job's program was changed while it ran: %s is not as it was. Run the job again."
              .formatted(changed.get()));
    } else if (!difference.entriesOnlyOnRight().isEmpty()) {
      record(new JournalEntry.ProgramPinned(new TreeMap<>(difference.entriesOnlyOnRight())));
    }
    return changed.isEmpty();
  }

  void commitIfDone() {
    if (!state.isClosed() && state.isDone(policy.isMapOnly() ? Role.MAP : Role.REDUCE)) {
      record(new JournalEntry.Committing());
    }
  }

  void fail(RunningAttempt attempt, TaskFailure.Blame blame, String message, long nowMillis) {
    fail(attempt, new TaskFailure(attempt.id, blame, message, null), nowMillis);
  }

  void fail(RunningAttempt attempt, TaskFailure failure, long nowMillis) {
    TaskId task = attempt.id.task();
    tasks.end(attempt);
    if (state.isClosed()) {
      return;
    }
    record(new JournalEntry.AttemptFailed(failure, attempt.spanUntil(nowMillis)));
    latestFailure = failure;
    if (!tasks.isRunning(task)) {
      tasks.requeue(task);
    }
    if (failure.blame() == TaskFailure.Blame.INFRASTRUCTURE) {
      attempt.seat.restUntilMillis =
          nowMillis
              + Math.min(
                  MAX_REST_MILLIS,
                  100L << Math.min(10, attempt.seat.infrastructureFailuresInARow++));
    }
    if (failure.blame() == TaskFailure.Blame.JOB) {
      failJob(failure.message());
    } else {
      failJobIfHopeless(task, failure.message());
    }
    if (failure.damagedOutput() != null) {
      lose(failure.damagedOutput(), "its output on disk was damaged");
    }
  }

  /** Runs a map again, unless that has been seen to already. */
  void lose(AttemptId output, String reason) {
    if (!state.isClosed() && output.task().isMap() && state.isCurrentOutput(output)) {
      record(new JournalEntry.OutputLost(output, reason));
      failJobIfHopeless(output.task(), reason);
    }
  }

  /** Fails the job, unless it has failed already or has come to its commit. */
  void failJob(String message) {
    if (!state.isClosed()) {
      record(new JournalEntry.JobFailed(message));
    }
  }

  /** Says why a task is being tried again, until it has succeeded. */
  Optional<String> retryNote() {
    return Optional.ofNullable(latestFailure)
        .filter(failure -> !state.of(failure.attempt().task()).isDone)
        .map(
            failure -> "Retrying " + describe(failure.attempt().task()) + ": " + failure.message());
  }

  private void failJobIfHopeless(TaskId task, String cause) {
    if (state.isHopeless(task)) {
      TaskState record = state.of(task);
      int times = record.failures + record.infrastructureFailures;
      failJob(
          "Task %s failed %s: %s"
              .formatted(describe(task), times == 1 ? "once" : times + " times", cause));
    }
  }

  private String describe(TaskId task) {
    return task
        + " ("
        + (task.isMap() ? state.splits().get(task.index()) : "partition " + task.index())
        + ")";
  }
}
