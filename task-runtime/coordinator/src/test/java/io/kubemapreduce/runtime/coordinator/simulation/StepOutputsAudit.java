package io.kubemapreduce.runtime.coordinator.simulation;

import static io.kubemapreduce.runtime.coordinator.simulation.Invariants.check;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Follows the outputs of steps before the last, for which two jobs may compete too. */
final class StepOutputsAudit {
  /** For each folder, the uploads that have appeared, by file name. */
  private final Map<Location, Map<String, String>> parts = new HashMap<>();

  private final Map<Location, JournalAudit> winners = new HashMap<>();
  private final Set<String> claims = new HashSet<>();

  static boolean covers(Location file) {
    return RandomSteps.EARLIER_OUTPUTS.contains(file);
  }

  void checkPart(Location file, String upload, List<JournalAudit> audits) {
    Location folder = file.parent();
    check(!winners.containsKey(folder), "a part file appeared after _SUCCESS");
    partsIn(folder).put(file.name(), upload);
    check(
        audits.stream()
            .anyMatch(
                audit ->
                    audit.isCommitting
                        && audit
                            .chosenParts(folder)
                            .entrySet()
                            .containsAll(partsIn(folder).entrySet())),
        "a part file appeared that is not of one job's commit");
  }

  void checkMarker(Location folder, SuccessMarker marker, JournalAudit writer) {
    check(writer.isCommitting, "_SUCCESS appeared before the commit");
    writer.checkOutput(folder, marker, partsIn(folder));
    winners.put(folder, writer);
  }

  void checkDeletion(Location file) {
    check(
        partsIn(file.parent()).remove(file.name()) == null || !winners.containsKey(file.parent()),
        "a part file has vanished");
  }

  /** Runs as a job's last output begins to appear. */
  void checkAllWhole(JournalAudit audit) {
    check(
        audit.job.dataflow.outputs().stream()
            .map(Destination::folder)
            .filter(StepOutputsAudit::covers)
            .allMatch(folder -> winners.get(folder) == audit),
        "the last output appeared before an earlier one");
  }

  void noteClaim(SuccessMarker claim) {
    claims.add(claim.job().uid());
  }

  boolean hasClaimOtherThan(String uid) {
    return claims.stream().anyMatch(claimant -> !claimant.equals(uid));
  }

  /** Takes the bucket's keys once all has ended. */
  void checkAtRest(Set<String> keys) {
    List<String> left =
        keys.stream()
            .map(key -> RandomSteps.EARLIER_OUTPUTS.withKey(key))
            .filter(
                file ->
                    covers(file)
                        && !file.name().equals("history")
                        && !winners.containsKey(file.parent()))
            .map(Location::key)
            .toList();
    check(left.isEmpty(), "an earlier output is left with " + left);
  }

  private Map<String, String> partsIn(Location folder) {
    return parts.computeIfAbsent(folder, first -> new TreeMap<>());
  }
}
