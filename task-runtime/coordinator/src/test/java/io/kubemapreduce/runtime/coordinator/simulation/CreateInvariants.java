package io.kubemapreduce.runtime.coordinator.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What must hold where every job is in mode create, so that an output is written at most once. */
final class CreateInvariants extends Invariants {
  /** The uploads that have appeared, by file name. */
  private final Map<String, String> parts = new TreeMap<>();

  private final StepOutputsAudit earlier = new StepOutputsAudit();
  private JournalAudit winner;

  CreateInvariants(MemoryStore store) {
    super(store);
  }

  @Override
  boolean isWhole() {
    return winner != null;
  }

  @Override
  boolean isHalf() {
    return winner == null && !parts.isEmpty();
  }

  @Override
  void checkReading(List<StoredFile> files) {
    check(winner != null, "a reader took an output with no _SUCCESS");
    check(
        files.stream().map(file -> file.location().name()).toList().containsAll(parts.keySet()),
        "a reader missed a part file");
  }

  @Override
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

  @Override
  void checkRefusal(long sinceMillis, String message) {
    check(false, "a reader refused a whole output");
  }

  @Override
  void checkNewFile(Location file, byte[] content) {
    if (StepOutputsAudit.covers(file)) {
      checkEarlierFile(file, content);
    } else if (file.name().startsWith("part-")) {
      checkPart(file.name(), new String(content, UTF_8));
    } else if (file.name().equals(MARKER)) {
      checkMarker(parse(content, SuccessMarker.class));
    } else {
      noteRecord(file, content);
    }
  }

  @Override
  void checkFilesAtRest() {
    Set<String> expected = new TreeSet<>();
    for (JournalAudit audit : audits) {
      boolean isJobs = audit.uid.equals(audit.job.id.uid());
      if (audit.history != null && !(isJobs && audit.job.world.hasDriver)) {
        expected.add("_kmr/" + audit.uid + "/history");
      }
    }
    if (winner != null) {
      expected.addAll(parts.keySet());
      expected.add(MARKER);
    }
    Set<String> files = store.namesBelow(FaultSimulation.OUTPUT);
    check(files.equals(expected), "the folder holds " + files + " and not " + expected);
    earlier.checkAtRest(store.files.keySet());
  }

  @Override
  Optional<JournalAudit> winnerOf(ModelJob job) {
    return Optional.ofNullable(winner).filter(audit -> audit.job == job);
  }

  @Override
  boolean isOthersDoing(JournalAudit audit, String message) {
    boolean wasACommitGivenUp = audits.stream().anyMatch(any -> any.isClaimed && any.hasFailed);
    return (winner != null || wasACommitGivenUp || earlier.hasClaimOtherThan(audit.uid))
        && (message.contains("already exists") || message.startsWith("Another job is committing"));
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
}
