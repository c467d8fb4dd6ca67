package io.kubemapreduce.runtime.coordinator.simulation;
import io.kubemapreduce.runtime.coordinator.journal.JournalCodec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What must hold whatever fails. It goes by the bucket and by what attempts really did, and never
 * asks a coordinator.
 */
final class Invariants {
  private static final String MARKER = "_SUCCESS";

  private final MemoryStore store;
  private final List<JournalAudit> audits = new ArrayList<>();

  /** The uploads that have appeared, by file name. */
  private final Map<String, String> parts = new TreeMap<>();

  private JournalAudit winner;
  private boolean wasACommitGivenUp;

  private record Verdict(Progress result) {}

  Invariants(MemoryStore store) {
    this.store = store;
  }

  void watch(ModelJob job) {
    audits.add(new JournalAudit(job));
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
    JournalAudit audit = auditIn(job.id.uid());
    check(
        audit.history != null || audit.facts.containsAll(facts),
        "a coordinator acted on a page that it did not write");
  }

  /** Runs as each file is deleted. */
  void checkDeletion(Location file) {
    String upload = parts.remove(file.name());
    check(
        upload == null
            || (winner == null
                && audits.stream()
                    .anyMatch(
                        audit ->
                            audit.hasFailed && audit.chosenParts().containsValue(upload))),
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
      auditIn(file.key()).history = parse(content, Verdict.class).result();
    } else if (file.name().startsWith("journal-") && auditIn(file.key()).history == null) {
      JournalAudit audit = auditIn(file.key());
      parse(content, JournalCodec.Page.class).entries().forEach(audit::note);
      wasACommitGivenUp |= audit.isClaimed && audit.hasFailed;
    }
  }

  /** Runs after each event. */
  void checkAlways() {
    for (JournalAudit audit : audits) {
      Progress word = audit.job.finalWord;
      if (word != null) {
        check(
            (word.phase() == Phase.SUCCEEDED) == (audit == winner),
            "the status and _SUCCESS disagree");
        check(
            audit.history == null || word.equals(audit.history),
            "the status and the history disagree");
      }
    }
  }

  void checkAtRest() {
    Set<String> expected = new TreeSet<>();
    Set<Upload> uploads = new HashSet<>(store.uploads);
    for (JournalAudit audit : audits) {
      uploads.removeAll(audit.job.orphans);
      Progress word = audit.job.hasVanished ? audit.history : audit.job.finalWord;
      check(word != null, "a commit that was cut short has not been ended");
      if (audit.history != null) {
        expected.add("_kmr/" + audit.job.id.uid() + "/history");
      }
      if (audit == winner) {
        check(audit.history != null, "a job that succeeded has no history");
        check(word.counters().equals(audit.counters()), "the status has wrong counters");
        expected.addAll(parts.keySet());
        expected.add(MARKER);
      } else {
        check(hasCause(audit, word.message()), "the job failed without cause: " + word.message());
      }
    }
    Set<String> files =
        store.files.keySet().stream()
            .map(key -> key.substring(FaultSimulation.OUTPUT.prefix().length()))
            .collect(Collectors.toCollection(TreeSet::new));
    check(files.equals(expected), "the folder holds " + files + " and not " + expected);
    check(uploads.isEmpty(), "an upload was left");
  }

  /** A part may still appear while its commit is being given up, and must then go with the rest. */
  private void checkPart(String name, String upload) {
    check(winner == null, "a part file appeared after _SUCCESS");
    parts.put(name, upload);
    check(
        audits.stream()
            .anyMatch(
                audit ->
                    audit.isCommitting
                        && audit.isClaimed
                        && audit.history == null
                        && audit.chosenParts().entrySet().containsAll(parts.entrySet())),
        "a part file appeared that is not of one job's commit");
  }

  private void checkMarker(SuccessMarker marker) {
    winner = auditIn(marker.job().uid());
    check(!winner.hasFailed, "_SUCCESS appeared for a job that had failed");
    check(parts.equals(winner.chosenParts()), "_SUCCESS appeared before the part files");
    check(
        marker.files().stream()
            .map(SuccessMarker.File::name)
            .sorted()
            .toList()
            .equals(List.copyOf(parts.keySet())),
        "_SUCCESS lists other files");
    winner.checkResult(marker.counters());
  }

  private boolean hasCause(JournalAudit audit, String message) {
    if (message.equals(Scheduler.STOPPED)) {
      return audit.job.isDeleted;
    }
    if (message.startsWith("Task ")) {
      return audit.hasExhaustedTask();
    }
    if (message.contains("workers keep crashing")) {
      return audit.job.crashedWorkers.size() >= 5;
    }
    if (message.startsWith("Something else aborted the upload")) {
      return audit.job.hasLostUploads;
    }
    return (winner != null || wasACommitGivenUp)
        && (message.contains("already exists") || message.startsWith("Another job is committing"));
  }

  private JournalAudit auditIn(String text) {
    return audits.stream()
        .filter(audit -> text.contains(audit.job.id.uid()))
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
