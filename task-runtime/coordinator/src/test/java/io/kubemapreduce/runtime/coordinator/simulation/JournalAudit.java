package io.kubemapreduce.runtime.coordinator.simulation;

import static io.kubemapreduce.runtime.coordinator.simulation.Invariants.check;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows one submission's journal, and holds each entry to what the attempts really did. It shares
 * no code with the coordinator's own state.
 */
final class JournalAudit {
  final ModelJob job;

  /** That of the job, or the one that a driver's submission writes as. */
  final String uid;

  boolean isCommitting;
  boolean isClaimed;
  boolean hasFailed;
  Progress history;

  /** Whether a later coordinator has started its driver, which may now use the output. */
  boolean isFenced;

  private final Map<StageId, List<TaskId>> tasksOf = new HashMap<>();
  private final ListMultimap<StageId, TaskId> inputsOf = ArrayListMultimap.create();
  private final ListMultimap<StageId, TaskId> readersOf = ArrayListMultimap.create();
  private final Map<TaskId, AttemptId> chosen = new HashMap<>();
  private final Set<TaskId> done = new HashSet<>();
  private final Multiset<TaskId> programFailures = HashMultiset.create();
  private final Multiset<TaskId> infrastructureFailures = HashMultiset.create();

  JournalAudit(ModelJob job, String uid) {
    this.uid = uid;
    this.job = job;
  }

  void note(JournalEntry entry) {
    if (entry instanceof JournalEntry.StagesAdded added) {
      added.dataflow().stages().forEach(stage -> add(stage, added.dataflow().stages()));
    } else if (entry instanceof JournalEntry.AttemptSucceeded success) {
      choose(success.result().attempt());
    } else if (entry instanceof JournalEntry.AttemptFailed failed) {
      noteFailure(failed.failure());
    } else if (entry instanceof JournalEntry.OutputLost lost) {
      remake(lost.attempt().stage(), List.of(lost.attempt().task()));
      infrastructureFailures.add(lost.attempt().task());
    } else if (entry instanceof JournalEntry.StageReopened reopened) {
      remake(reopened.stage(), tasksOf.get(reopened.stage()));
    } else if (entry instanceof JournalEntry.StageReleased released) {
      List<TaskId> readers = readersOf.get(released.stage());
      check(done.containsAll(readers), "a stage was released before its readers were done");
    }
    isCommitting |= entry instanceof JournalEntry.Committing;
    isClaimed |= entry instanceof JournalEntry.Claimed && !hasFailed;
    hasFailed |= entry instanceof JournalEntry.JobFailed;
  }

  /** Checks a submission whose {@code _SUCCESS} has these counters. */
  void checkResult(Map<String, Long> counters) {
    List<TaskId> tasks = tasksOf.values().stream().flatMap(List::stream).toList();
    check(
        counters.equals(counters()) && counters.get("model.tasks") == tasks.size(),
        "a task was not counted exactly once");
    tasks.forEach(this::checkInput);
  }

  /** Returns the chosen uploads, by file name. */
  Map<String, String> chosenParts() {
    return chosenResults()
        .flatMap(result -> result.files().stream())
        .map(FinishedUpload::upload)
        .collect(Collectors.toMap(upload -> upload.target().name(), Upload::id));
  }

  Map<String, Long> counters() {
    return chosenResults()
        .flatMap(result -> result.counters().display().entrySet().stream())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
  }

  boolean hasExhaustedTask() {
    return programFailures.entrySet().stream()
            .anyMatch(task -> task.getCount() >= job.policy.maxAttempts())
        || infrastructureFailures.entrySet().stream().anyMatch(task -> task.getCount() >= 10);
  }

  private void add(Stage stage, List<Stage> all) {
    List<StageId> producers =
        stage.source() instanceof Source.Shuffle shuffle ? shuffle.producers() : List.of();
    int size =
        stage.source() instanceof Source.Splits given
            ? given.splits().size()
            : ((Sink.Shuffle)
                    Iterables.find(all, each -> producers.contains(each.id())).lastPass().sink())
                .partitions();
    List<TaskId> tasks = IntStream.range(0, size).mapToObj(stage.id()::task).toList();
    tasksOf.put(stage.id(), tasks);
    for (StageId producer : producers) {
      inputsOf.putAll(stage.id(), tasksOf.get(producer));
      readersOf.putAll(producer, tasks);
    }
  }

  private void choose(AttemptId attempt) {
    check(!isCommitting, "an attempt was chosen during the commit");
    check(done.add(attempt.task()), "two attempts of one task were chosen");
    AttemptId earlier = chosen.put(attempt.task(), attempt);
    checkInput(attempt.task());
    if (earlier != null && outputOf(earlier) != outputOf(attempt)) {
      readersOf.get(attempt.stage()).forEach(done::remove);
    }
  }

  private void remake(StageId stage, List<TaskId> tasks) {
    check(!done.containsAll(readersOf.get(stage)), "output that no task needs is made again");
    tasks.forEach(done::remove);
  }

  private void checkInput(TaskId task) {
    List<TaskId> producers = inputsOf.get(task.stage());
    check(
        chosen.keySet().containsAll(producers)
            && Maps.toMap(producers, producer -> outputOf(chosen.get(producer)))
                .equals(job.inputs.get(chosen.get(task))),
        "a reducer read other output than its producers' chosen ones");
  }

  private void noteFailure(TaskFailure failure) {
    AttemptId attempt = failure.attempt();
    if (failure.blame() == TaskFailure.Blame.PROGRAM) {
      check(
          job.faultyAttempts.contains(attempt)
              || job.crashedWorkers.contains(job.workerOf.get(attempt)),
          "the infrastructure used up one of maxAttempts: " + failure.message());
      programFailures.add(attempt.task());
    } else if (failure.blame() == TaskFailure.Blame.INFRASTRUCTURE) {
      infrastructureFailures.add(attempt.task());
    }
  }

  private long outputOf(AttemptId attempt) {
    return job.results.get(attempt).outputDigest();
  }

  private Stream<TaskResult> chosenResults() {
    return chosen.values().stream().map(job.results::get);
  }
}
