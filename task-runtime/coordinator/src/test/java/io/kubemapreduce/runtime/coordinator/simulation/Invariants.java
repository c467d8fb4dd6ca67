package io.kubemapreduce.runtime.coordinator.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import io.kubemapreduce.runtime.coordinator.journal.JournalCodec;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.io.IOException;
import java.nio.file.Path;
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

  private final SetMultimap<ModelJob, JournalEntry> journalled = HashMultimap.create();
  private final StepOutputsAudit earlier = new StepOutputsAudit();
  private JournalAudit winner;
  private boolean wasACommitGivenUp;

  private record ResultOnly(Progress result) {}

  Invariants(MemoryStore store) {
    this.store = store;
  }

  void watch(ModelJob job) {
    audits.add(new JournalAudit(job, job.id.uid()));
  }

  List<JournalAudit> audits() {
    return List.copyOf(audits);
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
    JournalAudit audit = auditOf(job.id.uid());
    check(
        audit.history != null || journalled.get(job).containsAll(facts),
        "a coordinator acted on a page that it did not write");
  }

  /** Runs as each file is deleted. */
  void checkDeletion(Location file) {
    if (StepOutputsAudit.covers(file)) {
      earlier.checkDeletion(file);
      return;
    }
    String upload = parts.remove(file.name());
    check(
        upload == null
            || (winner == null
                && audits.stream()
                    .anyMatch(
                        audit ->
                            audit.hasFailed
                                && audit
                                    .chosenParts(FaultSimulation.OUTPUT)
                                    .containsValue(upload))),
        "a part file has vanished");
  }

  static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }

  /** Runs as each file appears. */
  void checkNewFile(Location file, byte[] content) {
    if (StepOutputsAudit.covers(file)) {
      checkEarlierFile(file, content);
    } else if (file.name().startsWith("part-")) {
      checkPart(file.name(), new String(content, UTF_8));
    } else if (file.name().equals(MARKER)) {
      checkMarker(parse(content, SuccessMarker.class));
    } else if (file.name().equals("history")) {
      auditIn(file).history = parse(content, ResultOnly.class).result();
    } else if (file.name().startsWith("journal-") && auditIn(file).history == null) {
      ModelJob job = auditIn(file).job;
      parse(content, JournalCodec.Page.class).entries().forEach(entry -> note(job, entry));
    }
  }

  /** Runs after each event. */
  void checkAlways() {
    for (JournalAudit audit : audits) {
      Progress word = audit.job.finalWord;
      if (word != null && audit.uid.equals(audit.job.id.uid())) {
        check(
            (word.phase() == Phase.SUCCEEDED) == hasWon(audit.job),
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
      boolean isJobs = audit.uid.equals(audit.job.id.uid());
      if (audit.history != null && !(isJobs && audit.job.world.hasDriver)) {
        expected.add("_kmr/" + audit.uid + "/history");
      }
      if (isJobs) {
        checkEnd(audit.job, audit.job.hasVanished ? audit.history : audit.job.finalWord);
      }
    }
    if (winner != null) {
      expected.addAll(parts.keySet());
      expected.add(MARKER);
    }
    Set<String> files =
        store.files.keySet().stream()
            .filter(key -> key.startsWith(FaultSimulation.OUTPUT.prefix()))
            .map(key -> key.substring(FaultSimulation.OUTPUT.prefix().length()))
            .collect(Collectors.toCollection(TreeSet::new));
    check(files.equals(expected), "the folder holds " + files + " and not " + expected);
    check(uploads.isEmpty(), "an upload was left");
    earlier.checkAtRest(store.files.keySet());
  }

  private void checkEarlierFile(Location file, byte[] content) {
    if (file.name().startsWith("part-")) {
      earlier.checkPart(file, new String(content, UTF_8), audits);
    } else if (file.name().equals(MARKER)) {
      SuccessMarker marker = parse(content, SuccessMarker.class);
      earlier.checkMarker(file.parent(), marker, auditOf(marker.job().uid()));
    } else if (file.name().equals("commit")) {
      earlier.noteClaim(parse(content, SuccessMarker.class));
    }
  }

  private void checkEnd(ModelJob job, Progress word) {
    check(word != null, "a commit that was cut short has not been ended");
    if (hasWon(job)) {
      check(winner.history != null, "a job that succeeded has no history");
      check(word.counters().equals(winner.counters()), "the status has wrong counters");
      StatusAudit.checkSucceeded(word, job);
      FaultSimulation world = job.world;
      check(
          !(world.faults.struck.isEmpty()
              && world.hasRoomForAll
              && world.jobs.size() == 1
              && job.hasReplacedReducer()),
          "a pod was replaced with no fault");
    } else {
      check(
          hasCause(latestOf(job), word.message()),
          "the job failed without cause: " + word.message());
    }
  }

  private boolean hasWon(ModelJob job) {
    return winner != null && winner.job == job;
  }

  private void note(ModelJob job, JournalEntry entry) {
    journalled.put(job, entry);
    if (entry instanceof JournalEntry.StagesAdded added && job.world.hasDriver) {
      audits.add(new JournalAudit(job, added.dataflow().output().writer().uid()));
    }
    JournalAudit audit = latestOf(job);
    audit.note(entry);
    wasACommitGivenUp |= audit.isClaimed && audit.hasFailed;
  }

  /** A part may still appear while its commit is being given up, and must then go with the rest. */
  private void checkPart(String name, String upload) {
    check(winner == null, "a part file appeared after _SUCCESS");
    check(
        audits.stream()
            .noneMatch(
                audit ->
                    audit.isFenced
                        && audit.chosenParts(FaultSimulation.OUTPUT).containsValue(upload)),
        "a replaced coordinator committed");
    parts.put(name, upload);
    check(
        audits.stream()
            .anyMatch(
                audit ->
                    audit.isCommitting
                        && audit.isClaimed
                        && audit.history == null
                        && audit
                            .chosenParts(FaultSimulation.OUTPUT)
                            .entrySet()
                            .containsAll(parts.entrySet())),
        "a part file appeared that is not of one job's commit");
    audits.stream()
        .filter(audit -> audit.chosenParts(FaultSimulation.OUTPUT).containsValue(upload))
        .forEach(earlier::checkAllWhole);
  }

  private void checkMarker(SuccessMarker marker) {
    winner = auditOf(marker.job().uid());
    check(!winner.isFenced, "a replaced coordinator committed");
    check(!winner.hasFailed, "_SUCCESS appeared for a job that had failed");
    earlier.checkAllWhole(winner);
    winner.checkOutput(FaultSimulation.OUTPUT, marker, parts);
  }

  private boolean hasCause(JournalAudit audit, String message) {
    if (message.equals(JournalEntry.JobFailed.STOPPED)) {
      return audit.job.isDeleted;
    }
    if (message.equals(ModelCoordinator.STORE_IS_AWAY)) {
      return audit
          .job
          .world
          .hasDriver; // Its submission is refused if the output cannot be checked.
    }
    if (message.contains(" repeats until the counter ")) {
      return audit.job.meaning.failsUntilZero;
    }
    if (message.contains(" ran again after a fault")) {
      return audit.hasUndoneRound;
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
    return (winner != null || wasACommitGivenUp || earlier.hasClaimOtherThan(audit.uid))
        && (message.contains("already exists") || message.startsWith("Another job is committing"));
  }

  /** Takes a file in {@code _kmr/UID}. */
  private JournalAudit auditIn(Location file) {
    return auditOf(Path.of(file.key()).getParent().getFileName().toString());
  }

  private JournalAudit auditOf(String uid) {
    return Iterables.find(audits, audit -> audit.uid.equals(uid));
  }

  private JournalAudit latestOf(ModelJob job) {
    return Iterables.find(Lists.reverse(audits), audit -> audit.job == job);
  }

  private static <T> T parse(byte[] json, Class<T> type) {
    try {
      return Json.read(json, type);
    } catch (IOException e) {
      throw new AssertionError("a stored file is not JSON", e);
    }
  }
}
