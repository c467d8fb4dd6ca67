package io.kubemapreduce.runtime.coordinator.core;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import io.kubemapreduce.crds.sync.Role;
import io.kubemapreduce.runtime.protocol.TaskFailure;
import io.kubemapreduce.runtime.protocol.TaskResult;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.TaskId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Settles attempts: what each end means for its task, for other tasks and for the job. */
final class Outcomes {
  private static final long MAX_REST_MILLIS = 30_000;

  private final Policy policy;
  private final Ledger ledger;
  private final Tasks tasks;
  private final List<Entry> unwritten = new ArrayList<>();
  private @Nullable TaskFailure latestFailure;

  Outcomes(Policy policy, Ledger ledger, Tasks tasks) {
    this.policy = policy;
    this.ledger = ledger;
    this.tasks = tasks;
  }

  /** Makes a fact true, and queues it for the journal. */
  void record(Entry entry) {
    unwritten.add(entry);
    ledger.apply(entry).forEach(tasks::requeue);
  }

  List<Entry> drainJournal() {
    List<Entry> entries = List.copyOf(unwritten);
    unwritten.clear();
    return entries;
  }

  /** Chooses an attempt's result, unless it rests on map output that has been replaced since. */
  boolean succeed(Attempt attempt, TaskResult result, long nowMillis) {
    TaskId task = attempt.id.task();
    if (!task.isMap() && !ledger.isCurrentInput(result.digest())) {
      fail(
          attempt,
          TaskFailure.Blame.NOBODY,
          "a map that it had read ran again, with other output",
          nowMillis);
      return false;
    }
    Optional<String> refusal = ledger.counterRefusal(result);
    if (refusal.isPresent()) {
      fail(attempt, TaskFailure.Blame.JOB, refusal.get(), nowMillis);
      return false;
    }
    tasks.attemptsOf(task).forEach(tasks::end);
    attempt.seat.setbacksInARow = 0;
    record(new Entry.AttemptSucceeded(result, attempt.stayUntil(nowMillis)));
    commitIfDone();
    return true;
  }

  /** Pins the files that nobody has seen yet, and fails the job if another has changed. */
  boolean pin(Map<String, String> versions) {
    MapDifference<String, String> difference = Maps.difference(ledger.programVersions(), versions);
    Optional<String> changed = difference.entriesDiffering().keySet().stream().findFirst();
    if (changed.isPresent()) {
      failJob(
          "The job's program was changed while it ran: %s is not as it was. Run the job again."
              .formatted(changed.get()));
    } else if (!difference.entriesOnlyOnRight().isEmpty()) {
      record(new Entry.ProgramPinned(new TreeMap<>(difference.entriesOnlyOnRight())));
    }
    return changed.isEmpty();
  }

  void commitIfDone() {
    if (!ledger.isClosed() && ledger.isDone(policy.isMapOnly() ? Role.MAP : Role.REDUCE)) {
      record(new Entry.Committing());
    }
  }

  void fail(Attempt attempt, TaskFailure.Blame blame, String message, long nowMillis) {
    fail(attempt, new TaskFailure(attempt.id, blame, message, null), nowMillis);
  }

  void fail(Attempt attempt, TaskFailure failure, long nowMillis) {
    TaskId task = attempt.id.task();
    tasks.end(attempt);
    if (ledger.isClosed()) {
      return;
    }
    record(new Entry.AttemptFailed(failure, attempt.stayUntil(nowMillis)));
    latestFailure = failure;
    if (!tasks.isRunning(task)) {
      tasks.requeue(task);
    }
    if (failure.blame() == TaskFailure.Blame.INFRASTRUCTURE) {
      attempt.seat.restUntilMillis =
          nowMillis
              + Math.min(MAX_REST_MILLIS, 100L << Math.min(10, attempt.seat.setbacksInARow++));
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
    if (!ledger.isClosed() && output.task().isMap() && ledger.isCurrentOutput(output)) {
      record(new Entry.OutputLost(output, reason));
      failJobIfHopeless(output.task(), reason);
    }
  }

  /** Fails the job, unless it has failed already or has come to its commit. */
  void failJob(String message) {
    if (!ledger.isClosed()) {
      record(new Entry.JobFailed(message));
    }
  }

  /** Says why a task is being tried again, until it has succeeded. */
  Optional<String> retryNote() {
    return Optional.ofNullable(latestFailure)
        .filter(failure -> !ledger.of(failure.attempt().task()).isDone)
        .map(
            failure -> "Retrying " + describe(failure.attempt().task()) + ": " + failure.message());
  }

  private void failJobIfHopeless(TaskId task, String cause) {
    if (ledger.isHopeless(task)) {
      TaskRecord record = ledger.of(task);
      int times = record.failures + record.setbacks;
      failJob(
          "Task %s failed %s: %s"
              .formatted(describe(task), times == 1 ? "once" : times + " times", cause));
    }
  }

  private String describe(TaskId task) {
    return task
        + " ("
        + (task.isMap() ? ledger.splits().get(task.index()) : "partition " + task.index())
        + ")";
  }
}
