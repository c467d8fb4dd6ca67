package io.kubemapreduce.runtime.coordinator.simulation;

import static io.kubemapreduce.runtime.coordinator.simulation.Invariants.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Follows one folder through the results that take each other's place in it. */
final class FolderAudit {
  private static final String CLAIM = "_kmr/commit";

  final Location folder;

  /** The results that have stood here, by their jobs' UIDs: their uploads by file name. */
  final Map<String, Map<String, String>> results = new HashMap<>();

  /** When each job's marker last appeared. */
  final Map<String, Long> markerMillis = new HashMap<>();

  /** Whether a marker has appeared again, from a coordinator that slept through its job's end. */
  boolean hasHadLateMarker;

  /**
   * Whether a coordinator may delete the marker of a result that another has left standing. It has
   * to put it back.
   */
  boolean mayLoseMarker;

  /** Whether a commit that could not be finished has taken a result with it. */
  boolean hasBeenCleared;

  int replacements;

  private final MemoryStore store;
  private final Timeline time;
  private final Map<String, String> parts = new TreeMap<>();

  /** Until when each job held the claim. */
  private final Map<String, Long> claimMillis = new HashMap<>();

  /** The result that stood as each job's plan was written. */
  private final Map<String, String> found = new HashMap<>();

  private final Set<String> ended = new HashSet<>();
  private final Set<String> bystanders = new HashSet<>();
  private final Set<String> oldKept = new HashSet<>();

  /**
   * The uploads that were lost when it was too late to keep the old result, and when it was not.
   */
  private final Set<String> lostLate = new HashSet<>();

  private final Set<String> lostInTime = new HashSet<>();

  /** The job whose result has to be whole, but during a commit. */
  private String standing;

  private String marker;
  private boolean isMarkerLate;
  private String claimant;

  /** The job that has the claim and says so in its journal, until it has a history. */
  private JournalAudit committer;

  FolderAudit(Location folder, MemoryStore store, Timeline time) {
    this.folder = folder;
    this.store = store;
    this.time = time;
  }

  /** Takes what the folder holds before the first job as a job's result. */
  void startWith(String uid) {
    for (String name : store.namesBelow(folder)) {
      if (name.startsWith("part-")) {
        parts.put(name, new String(store.files.get(folder.child(name).key()), UTF_8));
      } else if (name.startsWith("_kmr/kept/")) {
        oldKept.add(name);
      } else if (!name.equals(Invariants.MARKER)) {
        bystanders.add(name);
      }
    }
    results.put(uid, Map.copyOf(parts));
    standing = uid;
    marker = uid;
  }

  boolean isWhole() {
    return standing != null && standing.equals(marker) && parts.equals(results.get(standing));
  }

  boolean isHalf() {
    return !isWhole() && !parts.isEmpty();
  }

  boolean wasClaimedSince(long millis, String byOtherThan) {
    return claimMillis.entrySet().stream()
        .anyMatch(claim -> !claim.getKey().equals(byOtherThan) && claim.getValue() >= millis);
  }

  void notePlan(String uid) {
    found.putIfAbsent(uid, standing == null ? "" : standing);
  }

  void noteClaim(String uid) {
    claimant = uid;
    claimMillis.put(uid, Long.MAX_VALUE);
  }

  /** Takes whether a coordinator that is still alive has been told that the upload is pending. */
  void noteLostUpload(String upload, boolean isTrusted) {
    (isWhole() && !isMarkerLate && !isTrusted ? lostInTime : lostLate).add(upload);
    mayLoseMarker |= isTrusted && parts.equals(results.get(standing));
  }

  void checkClaimed(JournalAudit audit) {
    if (!ended.contains(audit.uid)) {
      check(audit.uid.equals(claimant) && committer == null, "two jobs commit at once");
      committer = audit;
    }
  }

  void checkPart(String name, String upload) {
    check(
        committer != null && upload.equals(committer.chosenParts(folder).get(name)),
        "a part file appeared that is not of the commit");
    parts.put(name, upload);
    checkWholeOrCommitting();
  }

  void checkMarker(SuccessMarker content, JournalAudit writer) {
    marker = content.job().uid();
    markerMillis.put(marker, time.now());
    isMarkerLate = results.containsKey(marker);
    hasHadLateMarker |= isMarkerLate;
    if (!isMarkerLate) {
      check(writer == committer, "_SUCCESS appeared outside a commit");
      check(
          standing == null || (writer.job.replaces(folder) && standing.equals(found.get(marker))),
          "a job replaced a result that it had not found");
      writer.checkOutput(folder, content, parts);
      replacements += standing == null ? 0 : 1;
      results.put(marker, Map.copyOf(parts));
      standing = marker;
    }
    checkWholeOrCommitting();
  }

  void checkHistory(JournalAudit audit, Progress result) {
    ended.add(audit.uid);
    boolean hasSucceeded = result.phase() == Phase.SUCCEEDED;
    check(hasSucceeded == results.containsKey(audit.uid), "the history and _SUCCESS disagree");
    if (hasSucceeded && audit.job.replaces(folder)) {
      oldKept.clear();
    }
    if (audit == committer) {
      committer = null;
      if (!hasSucceeded && standing != null && parts.isEmpty() && !isWhole()) {
        Collection<String> uploads = audit.chosenParts(folder).values();
        check(
            !Collections.disjoint(uploads, lostLate) && Collections.disjoint(uploads, lostInTime),
            "a job that failed has cost the old result");
        standing = null;
        hasBeenCleared = true;
      }
      checkWholeOrCommitting();
    }
  }

  void checkDeletion(Location file) {
    String name = folder.pathTo(file);
    if (name.equals(CLAIM)) {
      check(committer == null, "a commit has lost its claim");
      claimMillis.put(claimant, time.now());
      claimant = null;
    } else if (name.equals(Invariants.MARKER)) {
      marker = null;
      isMarkerLate = false;
    }
    parts.remove(name);
    checkWholeOrCommitting();
  }

  void checkAtRest() {
    Set<String> expected = new TreeSet<>(Sets.union(bystanders, oldKept));
    ended.forEach(uid -> expected.add("_kmr/" + uid + "/history"));
    if (standing != null) {
      expected.addAll(results.get(standing).keySet());
    }
    if (standing != null || isMarkerLate) {
      expected.add(Invariants.MARKER);
    }
    Set<String> files = store.namesBelow(folder);
    check(files.equals(expected), folder + " holds " + files + " and not " + expected);
  }

  private void checkWholeOrCommitting() {
    if (committer == null || committer.uid.equals(standing)) {
      check(
          standing == null
              ? parts.isEmpty()
              : isWhole()
                  || (mayLoseMarker && marker == null && parts.equals(results.get(standing))),
          "there is neither a whole result nor a commit");
    } else {
      check(marker == null || isMarkerLate || isWhole(), "_SUCCESS lies on a mixture");
    }
  }
}
