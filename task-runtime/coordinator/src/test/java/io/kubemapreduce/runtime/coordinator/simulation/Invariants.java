package io.kubemapreduce.runtime.coordinator.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What must hold whatever fails. It goes by the bucket and by what attempts really did, and never
 * asks a coordinator.
 */
final class Invariants {
  private static final String MARKER = "_SUCCESS";

  private final MemoryStore store;
  private final List<Account> accounts = new ArrayList<>();

  /** The uploads that have appeared, by file name. */
  private final Map<String, String> parts = new TreeMap<>();

  private Account winner;
  private boolean wasACommitGivenUp;

  /** What a job's journal has said so far. */
  private static final class Account {
    final ModelJob job;
    final Map<TaskId, AttemptId> chosen = new HashMap<>();
    final Set<JournalEntry> facts = new HashSet<>();
    final Set<TaskId> done = new HashSet<>();
    final Multiset<TaskId> programFailures = HashMultiset.create();
    final Multiset<TaskId> infrastructureFailures = HashMultiset.create();
    boolean isCommitting;
    boolean isClaimed;
    boolean hasFailed;
    Progress history;

    Account(ModelJob job) {
      this.job = job;
    }

    Map<String, String> chosenParts() {
      return chosen.values().stream()
          .flatMap(attempt -> job.results.get(attempt).files().stream())
          .map(FinishedUpload::upload)
          .collect(Collectors.toMap(upload -> upload.target().name(), Upload::id));
    }
  }

  Invariants(MemoryStore store) {
    this.store = store;
  }

  void watch(ModelJob job) {
    accounts.add(new Account(job));
  }

  boolean isWhole() {
    return winner != null;
  }

  boolean isHalf() {
    return winner == null && !parts.isEmpty();
  }

  /** Takes the files that a reader has been given, of a folder that a job had aimed at. */
  void checkReading(List<StoredFile> files) {
    check(winner != null, "a reader took an output with no _SUCCESS");
    check(
        files.stream().map(file -> file.location().name()).toList().containsAll(parts.keySet()),
        "a reader missed a part file");
  }

  /** Runs when a coordinator takes its facts to be in the journal. */
  void checkWritten(ModelJob job, List<JournalEntry> facts) {
    Account account = accountIn(job.id.uid());
    check(
        account.history != null || account.facts.containsAll(facts),
        "a coordinator acted on a page that it did not write");
  }

  /** Runs as each file is deleted. */
  void checkDeletion(Location file) {
    String upload = parts.remove(file.name());
    check(
        upload == null
            || (winner == null
                && accounts.stream()
                    .anyMatch(
                        account ->
                            account.hasFailed && account.chosenParts().containsValue(upload))),
        "a part file has vanished");
  }

  static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }

  /** Runs as each file appears. */
  void checkNewFile(Location file, byte[] content) {
    if (file.name().startsWith("part-")) {
      checkPart(file.name(), new String(content, UTF_8));
    } else if (file.name().equals(MARKER)) {
      checkMarker(parse(content, SuccessMarker.class));
    } else if (file.name().equals("history")) {
      accountIn(file.key()).history = parse(content, History.class).result();
    } else if (file.name().startsWith("journal-") && accountIn(file.key()).history == null) {
      parse(content, Journal.Page.class)
          .entries()
          .forEach(entry -> note(accountIn(file.key()), entry));
    }
  }

  /** Runs after each event. */
  void checkAlways() {
    for (Account account : accounts) {
      Progress word = account.job.finalWord;
      if (word != null) {
        check(
            (word.phase() == Phase.SUCCEEDED) == (account == winner),
            "the status and _SUCCESS disagree");
        check(
            account.history == null || word.equals(account.history),
            "the status and the history disagree");
      }
    }
  }

  void checkAtRest() {
    Set<String> expected = new TreeSet<>();
    Set<Upload> uploads = new HashSet<>(store.uploads);
    for (Account account : accounts) {
      uploads.removeAll(account.job.orphans);
      Progress word = account.job.hasVanished ? account.history : account.job.finalWord;
      check(word != null, "a commit that was cut short has not been ended");
      if (account.history != null) {
        expected.add("_kmr/" + account.job.id.uid() + "/history");
      }
      if (account == winner) {
        check(account.history != null, "a job that succeeded has no history");
        check(word.counters().equals(countersOf(account)), "the status has wrong counters");
        expected.addAll(parts.keySet());
        expected.add(MARKER);
      } else {
        check(hasCause(account, word.message()), "the job failed without cause: " + word.message());
      }
    }
    Set<String> files =
        store.files.keySet().stream()
            .map(key -> key.substring(FaultSimulation.OUTPUT.prefix().length()))
            .collect(Collectors.toCollection(TreeSet::new));
    check(files.equals(expected), "the folder holds " + files + " and not " + expected);
    check(uploads.isEmpty(), "an upload was left");
  }

  private void note(Account account, JournalEntry entry) {
    account.facts.add(entry);
    if (entry instanceof JournalEntry.AttemptSucceeded success) {
      AttemptId attempt = success.result().attempt();
      check(!account.isCommitting, "an attempt was chosen during the commit");
      check(account.done.add(attempt.task()), "two attempts of one task were chosen");
      AttemptId earlier = account.chosen.put(attempt.task(), attempt);
      if (attempt.task().isMap()
          && earlier != null
          && account.job.results.get(earlier).digest() != success.result().digest()) {
        account.done.removeIf(task -> !task.isMap());
      }
    } else if (entry instanceof JournalEntry.OutputLost lost) {
      account.done.remove(lost.attempt().task());
      account.infrastructureFailures.add(lost.attempt().task());
    } else if (entry instanceof JournalEntry.AttemptFailed failed) {
      noteFailure(account, failed.failure());
    }
    account.isCommitting |= entry instanceof JournalEntry.Committing;
    account.isClaimed |= entry instanceof JournalEntry.Claimed && !account.hasFailed;
    account.hasFailed |= entry instanceof JournalEntry.JobFailed;
    wasACommitGivenUp |= account.isClaimed && account.hasFailed;
  }

  private static void noteFailure(Account account, TaskFailure failure) {
    ModelJob job = account.job;
    AttemptId attempt = failure.attempt();
    if (failure.blame() == TaskFailure.Blame.PROGRAM) {
      check(
          job.faultyAttempts.contains(attempt)
              || job.crashedWorkers.contains(job.workerOf.get(attempt)),
          "the infrastructure used up one of maxAttempts: " + failure.message());
      account.programFailures.add(attempt.task());
    } else if (failure.blame() == TaskFailure.Blame.INFRASTRUCTURE) {
      account.infrastructureFailures.add(attempt.task());
    }
  }

  /** A part may still appear while its commit is being given up, and must then go with the rest. */
  private void checkPart(String name, String upload) {
    check(winner == null, "a part file appeared after _SUCCESS");
    parts.put(name, upload);
    check(
        accounts.stream()
            .anyMatch(
                account ->
                    account.isCommitting
                        && account.isClaimed
                        && account.history == null
                        && account.chosenParts().entrySet().containsAll(parts.entrySet())),
        "a part file appeared that is not of one job's commit");
  }

  private void checkMarker(SuccessMarker marker) {
    winner = accountIn(marker.job().uid());
    check(!winner.hasFailed, "_SUCCESS appeared for a job that had failed");
    ModelJob job = winner.job;
    int partitions = job.policy.partitions();
    check(
        parts.size() == (partitions == 0 ? job.splits.size() : partitions)
            && parts.equals(winner.chosenParts()),
        "_SUCCESS appeared before the part files");
    check(
        marker.files().stream()
            .map(SuccessMarker.File::name)
            .sorted()
            .toList()
            .equals(List.copyOf(parts.keySet())),
        "_SUCCESS lists other files");
    check(
        marker.counters().equals(countersOf(winner))
            && marker.counters().get("model.tasks") == job.splits.size() + partitions,
        "a task was not counted exactly once");
    Map<Integer, Long> outputs =
        IntStream.range(0, job.splits.size())
            .boxed()
            .collect(
                Collectors.toMap(
                    map -> map,
                    map -> job.results.get(winner.chosen.get(TaskId.map(map))).digest()));
    for (int partition = 0; partition < partitions; partition++) {
      check(
          outputs.equals(job.inputs.get(winner.chosen.get(TaskId.reduce(partition)))),
          "a reducer read other output than the chosen maps'");
    }
  }

  private boolean hasCause(Account account, String message) {
    if (message.equals(Scheduler.STOPPED)) {
      return account.job.isDeleted;
    }
    if (message.startsWith("Task ")) {
      return account.programFailures.entrySet().stream()
              .anyMatch(task -> task.getCount() >= account.job.policy.maxAttempts())
          || account.infrastructureFailures.entrySet().stream()
              .anyMatch(task -> task.getCount() >= 10);
    }
    if (message.contains("workers keep crashing")) {
      return account.job.crashedWorkers.size() >= 5;
    }
    if (message.startsWith("Something else aborted the upload")) {
      return account.job.hasLostUploads;
    }
    return (winner != null || wasACommitGivenUp)
        && (message.contains("already exists") || message.startsWith("Another job is committing"));
  }

  private static Map<String, Long> countersOf(Account account) {
    return account.chosen.values().stream()
        .flatMap(attempt -> account.job.results.get(attempt).counters().entrySet().stream())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
  }

  private Account accountIn(String text) {
    return accounts.stream()
        .filter(account -> text.contains(account.job.id.uid()))
        .findFirst()
        .orElseThrow();
  }

  private static <T> T parse(byte[] json, Class<T> type) {
    try {
      return Json.read(json, type);
    } catch (IOException e) {
      throw new AssertionError("a stored file is not JSON", e);
    }
  }
}
