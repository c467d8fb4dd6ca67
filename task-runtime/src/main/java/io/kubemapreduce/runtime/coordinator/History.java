package io.kubemapreduce.runtime.coordinator;

import com.google.common.collect.Lists;
import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.coordinator.core.Entry;
import io.kubemapreduce.runtime.protocol.TaskResult;
import java.util.List;
import java.util.Map;

/**
 * What an ended job leaves in {@code _kmr/UID/history}, as JSON.
 *
 * @param format the version of this layout and of the journal's
 * @param result the job's last status
 * @param entries its splits, attempts and errors
 */
public record History(int format, Progress result, List<Entry> entries) {
  /** Counters are most of an entry. Those of 200,000 maps would not fit in a coordinator's heap. */
  private static final int MAX_ENTRIES_WITH_MAP_COUNTERS = 10_000;

  /** Returns a journal's history. That of a very large job leaves out each map's own counters. */
  static History of(int format, Progress result, List<Entry> journal) {
    return new History(
        format,
        result,
        journal.size() <= MAX_ENTRIES_WITH_MAP_COUNTERS
            ? journal
            : Lists.transform(journal, History::withoutMapCounters));
  }

  private static Entry withoutMapCounters(Entry entry) {
    if (!(entry instanceof Entry.AttemptSucceeded success)
        || !success.result().attempt().task().isMap()) {
      return entry;
    }
    TaskResult map = success.result();
    return new Entry.AttemptSucceeded(
        new TaskResult(
            map.attempt(),
            Map.of(),
            map.locality(),
            map.digest(),
            map.shuffleBytes(),
            map.heavyKeys(),
            map.files()),
        success.stay());
  }
}
