package io.kubemapreduce.runtime.coordinator.journal;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What an ended job leaves in {@code _kmr/UID/history}, as JSON.
 *
 * @param format the version of this layout and of the journal's
 * @param result the job's last status
 * @param entries its splits, attempts and errors
 */
public record History(int format, Progress result, List<JournalEntry> entries) {
  /** Counters are most of an entry. Those of 200,000 maps would not fit in a coordinator's heap. */
  private static final int MAX_ENTRIES_WITH_MAP_COUNTERS = 10_000;

  /** Returns a journal's history. That of a very large job leaves out each map's own counters. */
  static History of(int format, Progress result, List<JournalEntry> journal) {
    return new History(
        format,
        result,
        journal.size() <= MAX_ENTRIES_WITH_MAP_COUNTERS
            ? journal
            : Lists.transform(journal, History::withoutMapCounters));
  }

  /** Returns the input of each map, in the order of their numbers. */
  public List<Split> splits() {
    return entriesOf(JournalEntry.Planned.class).flatMap(plan -> plan.splits().stream()).toList();
  }

  /** Returns the entries of one kind, the oldest first. */
  public <T extends JournalEntry> Stream<T> entriesOf(Class<T> kind) {
    return entries.stream().filter(kind::isInstance).map(kind::cast);
  }

  private static JournalEntry withoutMapCounters(JournalEntry entry) {
    if (!(entry instanceof JournalEntry.AttemptSucceeded success)
        || !success.result().attempt().task().isMap()) {
      return entry;
    }
    TaskResult map = success.result();
    return new JournalEntry.AttemptSucceeded(
        new TaskResult(
            map.attempt(),
            Map.of(),
            map.locality(),
            map.digest(),
            map.shuffleBytes(),
            map.heavyKeys(),
            map.files()),
        success.span());
  }
}
