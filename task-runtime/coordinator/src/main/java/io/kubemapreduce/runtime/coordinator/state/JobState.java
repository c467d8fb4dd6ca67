package io.kubemapreduce.runtime.coordinator.state;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that follows from a job's journal. It changes only by {@link #apply}, so a successor that
 * replays the journal has the same state.
 *
 * <p>Its one invariant: every reducer that counts as done has read exactly the maps' chosen
 * outputs.
 */
public final class JobState {
  private static final int OUTPUTS_PER_PAGE = 10_000;

  private final Policy policy;
  private final List<Split> splits;
  private final List<TaskState> maps;
  private final List<TaskState> reduces;
  private final List<MapOutput> outputLog = new ArrayList<>();
  private final Set<Upload> uploads = new LinkedHashSet<>();
  private final Map<String, String> programVersions = new HashMap<>();
  private final Totals totals = new Totals();
  private long inputDigest;
  private boolean isCommitting;
  private boolean isClaimed;
  private @Nullable String failure;

  private JobState(List<Split> splits, Policy policy) {
    this.policy = policy;
    this.splits = splits;
    maps = Stream.generate(TaskState::new).limit(splits.size()).toList();
    reduces = Stream.generate(TaskState::new).limit(policy.partitions()).toList();
  }

  /**
   * Returns the state of a journal, or throws {@link FatalException} if no coordinator can have
   * written it.
   */
  public static JobState replay(List<JournalEntry> journal, Policy policy) {
    List<JournalEntry> plans =
        journal.stream().filter(JournalEntry.Planned.class::isInstance).toList();
    if (plans.size() != 1) {
      throw damaged("it has " + plans.size() + " plans");
    }
    JobState state = new JobState(((JournalEntry.Planned) plans.get(0)).splits(), policy);
    for (JournalEntry entry : journal) {
      state.requirePossible(entry);
      state.apply(entry);
    }
    return state;
  }

  /** Takes in a fact, and returns the finished tasks that it undoes. */
  public List<TaskId> apply(JournalEntry entry) {
    if (entry instanceof JournalEntry.AttemptSucceeded success) {
      return choose(success);
    } else if (entry instanceof JournalEntry.AttemptFailed failed) {
      count(failed.failure());
    } else if (entry instanceof JournalEntry.OutputLost lost) {
      TaskId map = lost.attempt().task();
      of(map).infrastructureFailures++;
      reopen(map);
      return List.of(map);
    } else if (entry instanceof JournalEntry.ProgramPinned pinned) {
      programVersions.putAll(pinned.versions());
    } else if (entry instanceof JournalEntry.UploadOpened opened) {
      uploads.add(opened.upload());
    } else if (entry instanceof JournalEntry.Committing) {
      isCommitting = true;
    } else if (entry instanceof JournalEntry.Claimed) {
      isClaimed = true;
    } else if (entry instanceof JournalEntry.JobFailed failed) {
      failure = failed.message();
    }
    return List.of();
  }

  /** Whether the job has come to its commit or has failed, so that no more tasks run. */
  public boolean isClosed() {
    return isCommitting || failure != null;
  }

  public boolean isClaimed() {
    return isClaimed;
  }

  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  public Map<String, Long> counters() {
    return totals.counters();
  }

  /** Says why a result's counters cannot be added to the job's, if they cannot. */
  public Optional<String> counterRefusal(TaskResult result) {
    JournalEntry.AttemptSucceeded earlier = of(result.attempt().task()).chosen;
    return totals
        .counterPastLimit(result)
        .map(Counters::tooMany)
        .or(() -> totals.counterPastRange(result, earlier).map(Counters::tooLarge));
  }

  /** Returns the uploads of the chosen attempts, of a job that has come to its commit. */
  public List<FinishedUpload> winners() {
    return Stream.concat(maps.stream(), reduces.stream())
        .flatMap(task -> requireNonNull(task.chosen).result().files().stream())
        .toList();
  }

  /** Returns what the owner of a job that has succeeded should know, or nothing. */
  public String advice() {
    return Skew.among(reduces.stream().map(task -> requireNonNull(task.chosen).result()).toList())
        .orElse("");
  }

  /** Returns the uploads to abort. */
  public List<Upload> losers() {
    Set<Upload> losers = new LinkedHashSet<>(uploads);
    if (failure == null) {
      winners().forEach(winner -> losers.remove(winner.upload()));
    }
    return List.copyOf(losers);
  }

  public Map<String, String> programVersions() {
    return Collections.unmodifiableMap(programVersions);
  }

  public List<Split> splits() {
    return splits;
  }

  public Totals totals() {
    return totals;
  }

  public TaskState of(TaskId task) {
    return (task.isMap() ? maps : reduces).get(task.index());
  }

  public int total(Role role) {
    return (role == Role.MAP ? maps : reduces).size();
  }

  public boolean isDone(Role role) {
    return totals.done(role) == total(role);
  }

  /** Whether a task has failed too often to be tried again. */
  public boolean isHopeless(TaskId task) {
    return of(task).failures >= policy.maxAttempts()
        || of(task).infrastructureFailures >= Policy.MAX_INFRASTRUCTURE_FAILURES;
  }

  /** Whether a reducer that read this input may count as done. */
  public boolean isCurrentInput(long digest) {
    return digest == inputDigest;
  }

  /** Whether an attempt's output is the one that reducers are sent to. */
  public boolean isCurrentOutput(AttemptId attempt) {
    if (attempt.task().index() >= maps.size()) {
      return false;
    }
    TaskState map = of(attempt.task());
    return map.isDone && requireNonNull(map.chosen).result().attempt().equals(attempt);
  }

  public List<AttemptId> outputsOn(String node) {
    return outputLog.stream()
        .filter(output -> output.node().equals(node))
        .map(MapOutput::attempt)
        .filter(this::isCurrentOutput)
        .toList();
  }

  public MapOutputPage outputsFrom(int position) {
    checkArgument(position <= outputLog.size(), "bad position: %s", position);
    int end = Math.min(outputLog.size(), position + OUTPUTS_PER_PAGE);
    return new MapOutputPage(List.copyOf(outputLog.subList(position, end)), end < outputLog.size());
  }

  private void requirePossible(JournalEntry entry) {
    if (entry instanceof JournalEntry.AttemptSucceeded success) {
      if (requireKnown(success.result().attempt()).isDone) {
        throw damaged(success.result().attempt().task() + " succeeds twice");
      }
    } else if (entry instanceof JournalEntry.AttemptFailed failed) {
      requireKnown(failed.failure().attempt());
    } else if (entry instanceof JournalEntry.OutputLost lost) {
      requireKnown(lost.attempt());
      if (!lost.attempt().task().isMap() || !isCurrentOutput(lost.attempt())) {
        throw damaged(lost.attempt() + " loses output that it does not have");
      }
    } else if (entry instanceof JournalEntry.Committing) {
      if (!isDone(policy.isMapOnly() ? Role.MAP : Role.REDUCE)
          || maps.stream().anyMatch(map -> map.chosen == null)) {
        throw damaged("it commits before the tasks are done");
      }
    } else if (entry instanceof JournalEntry.Claimed && !isCommitting) {
      throw damaged("it claims the output before the commit");
    }
  }

  private TaskState requireKnown(AttemptId attempt) {
    TaskId task = attempt.task();
    if (task.index() >= total(task.role())) {
      throw damaged("it names " + task + ", which the job does not have");
    }
    return of(task);
  }

  public static FatalException damaged(String how) {
    return new FatalException(
        "The job's journal, in _kmr/ in its output folder, is damaged: " + how + ".");
  }

  private List<TaskId> choose(JournalEntry.AttemptSucceeded success) {
    TaskId id = success.result().attempt().task();
    TaskState task = of(id);
    checkState(!task.isDone, "%s was chosen twice", id);
    JournalEntry.AttemptSucceeded earlier = task.chosen;
    task.chosen = success;
    task.isDone = true;
    totals.choose(success, earlier);
    if (!id.isMap() || reduces.isEmpty()) {
      return List.of();
    }
    outputLog.add(outputOf(success));
    long change =
        outputOf(success).inputDigestTerm()
            - (earlier == null ? 0 : outputOf(earlier).inputDigestTerm());
    inputDigest += change;
    return change != 0 && totals.done(Role.REDUCE) > 0 ? reopenReduces() : List.of();
  }

  private List<TaskId> reopenReduces() {
    List<TaskId> stale =
        IntStream.range(0, reduces.size())
            .mapToObj(TaskId::reduce)
            .filter(id -> of(id).isDone)
            .toList();
    stale.forEach(this::reopen);
    return stale;
  }

  private void reopen(TaskId id) {
    TaskState task = of(id);
    checkState(task.isDone, "%s is not done", id);
    task.isDone = false;
    totals.reopen(requireNonNull(task.chosen));
    countRetry(id);
  }

  private void count(TaskFailure failed) {
    TaskId id = failed.attempt().task();
    if (failed.blame() == TaskFailure.Blame.PROGRAM) {
      of(id).failures++;
    } else if (failed.blame() == TaskFailure.Blame.INFRASTRUCTURE) {
      of(id).infrastructureFailures++;
    }
    if (failed.blame() != TaskFailure.Blame.JOB) {
      countRetry(id);
    }
  }

  private void countRetry(TaskId id) {
    if (!isHopeless(id)) {
      totals.retry(id.role());
    }
  }

  private static MapOutput outputOf(JournalEntry.AttemptSucceeded map) {
    return new MapOutput(map.result().attempt(), map.span().node(), map.result().digest());
  }
}
