package io.kubemapreduce.runtime.coordinator.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Table;
import io.kubemapreduce.runtime.coordinator.journal.JournalCodec;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What must hold where jobs replace each other's results, in the last output and in earlier ones.
 */
final class ReplaceInvariants extends Invariants {
  private final Timeline time;
  private final Map<Location, FolderAudit> folders = new LinkedHashMap<>();

  /** The upload that each version of a part file came from. */
  private final Map<StoredFile, String> uploadOf = new HashMap<>();

  /** The result that each job's journal says it found, by folder. */
  private final Table<String, Location, String> bases = HashBasedTable.create();

  private final FolderAudit last;

  ReplaceInvariants(MemoryStore store, Timeline time) {
    super(store);
    this.time = time;
    last = of(FaultSimulation.OUTPUT);
  }

  FolderAudit of(Location folder) {
    return folders.computeIfAbsent(folder, first -> new FolderAudit(folder, store, time));
  }

  /** Takes what a folder holds before the first job as a job's result. */
  void startWith(Location folder, String uid) {
    of(folder).startWith(uid);
    store.children(folder, "", FileFinder::isVisible).files().stream()
        .map(StoredFile::location)
        .forEach(this::noteVersion);
  }

  @Override
  boolean isWhole() {
    return last.isWhole();
  }

  @Override
  boolean isHalf() {
    return last.isHalf();
  }

  @Override
  void checkReading(List<StoredFile> files) {
    Map<String, String> read =
        files.stream().collect(Collectors.toMap(file -> file.location().name(), uploadOf::get));
    // A marker that comes late to a cleared folder vouches for nothing that can still be read.
    boolean isGone =
        last.hasBeenCleared
            && last.hasHadLateMarker
            && files.stream()
                .noneMatch(file -> store.stat(file.location()).equals(Optional.of(file)));
    check(last.results.containsValue(read) || isGone, "a reader was given a mixture");
  }

  @Override
  void checkRefusal(long sinceMillis, String message) {
    boolean mayBeEmpty =
        message.equals(ModelReader.NO_FILES) && last.results.containsValue(Map.of());
    if (!last.mayLoseMarker && !last.hasBeenCleared && !mayBeEmpty) {
      check(last.wasClaimedSince(sinceMillis, ""), "a reader refused a whole output: " + message);
      check(message.contains(" replaced "), "a reader was given a wrong reason: " + message);
    }
  }

  @Override
  void checkNewFile(Location file, byte[] content) {
    FolderAudit folder = holding(file);
    if (folder == last) {
      noteRecord(file, content);
    }
    if (file.name().startsWith("part-")) {
      noteVersion(file);
      folder.checkPart(file.name(), new String(content, UTF_8));
    } else if (file.name().equals(MARKER)) {
      SuccessMarker marker = parse(content, SuccessMarker.class);
      JournalAudit writer =
          Iterables.find(audits, audit -> audit.uid.equals(marker.job().uid()), null);
      folder.checkMarker(marker, writer);
      check(
          folder != last
              || writer == null
              || outputsOf(writer.job).allMatch(each -> each.results.containsKey(writer.uid)),
          "the last output appeared before an earlier one");
    } else if (file.name().equals("commit")) {
      folder.noteClaim(parse(content, SuccessMarker.class).job().uid());
    } else if (file.name().equals("history")) {
      folder.checkHistory(auditOf(file.parent().name()), resultIn(content));
    } else if (file.name().startsWith("journal-")) {
      for (JournalEntry entry : parse(content, JournalCodec.Page.class).entries()) {
        note(folder, auditOf(file.parent().name()), entry);
      }
    }
  }

  @Override
  void checkDeletion(Location file) {
    holding(file).checkDeletion(file);
  }

  @Override
  void checkFilesAtRest() {
    folders.values().forEach(FolderAudit::checkAtRest);
  }

  @Override
  Optional<JournalAudit> winnerOf(ModelJob job) {
    return Optional.of(auditOf(job.id.uid())).filter(audit -> last.results.containsKey(audit.uid));
  }

  @Override
  boolean isOthersDoing(JournalAudit audit, String message) {
    return outputsOf(audit.job).anyMatch(folder -> explains(folder, audit, message));
  }

  private boolean explains(FolderAudit folder, JournalAudit audit, String message) {
    long startMillis = audit.job.startMillis;
    if (message.startsWith("Another job is committing to " + folder.folder)) {
      return folder.wasClaimedSince(startMillis, audit.uid);
    }
    if (message.contains(" has put its result in " + folder.folder)) {
      return folder.markerMillis.entrySet().stream()
          .anyMatch(
              marker ->
                  marker.getValue() >= startMillis
                      && message.contains("/job-" + marker.getKey())
                      && !marker.getKey().equals(bases.get(audit.uid, folder.folder)));
    }
    if (message.contains(folder.folder + " cannot be replaced")) {
      return folder.mayLoseMarker;
    }
    return !audit.job.replaces(folder.folder)
        && (message.contains(folder.folder + " already exists")
            ? !folder.results.isEmpty() || folder.wasClaimedSince(startMillis, audit.uid)
            : message.startsWith("Something else wrote") && folder.hasHadLateMarker);
  }

  private void note(FolderAudit folder, JournalAudit audit, JournalEntry entry) {
    if (entry instanceof JournalEntry.Claimed) {
      folder.checkClaimed(audit);
    } else if (entry instanceof JournalEntry.Replacing replacing && audit.history == null) {
      bases.put(audit.uid, replacing.folder(), replacing.base());
      of(replacing.folder()).notePlan(audit.uid);
    }
  }

  private void noteVersion(Location part) {
    uploadOf.put(store.stat(part).orElseThrow(), new String(store.files.get(part.key()), UTF_8));
  }

  private Stream<FolderAudit> outputsOf(ModelJob job) {
    return job.dataflow.outputs().stream().map(output -> of(output.folder()));
  }

  private FolderAudit holding(Location file) {
    return StepOutputsAudit.covers(file)
        ? of(
            RandomSteps.EARLIER_OUTPUTS.child(
                Location.namesOf(RandomSteps.EARLIER_OUTPUTS.pathTo(file)).get(0)))
        : last;
  }
}
