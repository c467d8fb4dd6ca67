package io.kubemapreduce.runtime.coordinator.journal;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an ended job, or each submission of a driver, leaves in its output folder.
 *
 * @param result its last status
 * @param entries its stages, attempts and errors
 */
public record History(Progress result, List<JournalEntry> entries) {
  /** Counters are most of an entry. Those of 200,000 maps would not fit in a coordinator's heap. */
  private static final int MAX_ENTRIES_WITH_MAP_COUNTERS = 10_000;

  /** Returns a journal's history. That of a very large job leaves out each map's own counters. */
  public static History of(Progress result, List<JournalEntry> journal) {
    return new History(
        result,
        journal.size() <= MAX_ENTRIES_WITH_MAP_COUNTERS
            ? journal
            : Lists.transform(journal, History::withoutMapCounters));
  }

  public List<Stage> stages() {
    return entriesOf(JournalEntry.StagesAdded.class)
        .flatMap(added -> added.stages().stream())
        .toList();
  }

  /** Returns the input of each map, in the order of the stages and their tasks. */
  public List<Split> splits() {
    return stages().stream().flatMap(stage -> stage.splits().stream()).toList();
  }

  public List<Split> splitsOf(StageId id) {
    return stages().stream()
        .filter(stage -> stage.id().equals(id))
        .flatMap(stage -> stage.splits().stream())
        .toList();
  }

  /** Returns the entries of one kind, the oldest first. */
  public <T extends JournalEntry> Stream<T> entriesOf(Class<T> kind) {
    return entries.stream().filter(kind::isInstance).map(kind::cast);
  }

  private static JournalEntry withoutMapCounters(JournalEntry entry) {
    return entry instanceof JournalEntry.AttemptSucceeded success
            && success.result().attempt().task().isMap()
        ? new JournalEntry.AttemptSucceeded(success.result().withoutCounters(), success.span())
        : entry;
  }
}
