package io.kubemapreduce.runtime.runner.local;

import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.List;
import java.util.UUID;

/**
 * Prepares on another core what every local run needs, while the command line and the job's file
 * are read.
 */
public final class WarmUp {
  private WarmUp() {}

  /** Loads no class that has a logger, so the log's level can still be chosen. */
  public static void start() {
    Threads.daemons("warm-up")
        .newThread(
            () -> {
              JournalEntry started = new JournalEntry.Started(UUID.randomUUID().toString(), 0);
              Json.write(
                  new History(
                      0,
                      Progress.of(Phase.PLANNING, ""),
                      List.of(started, new JournalEntry.Planned(List.of()))));
            })
        .start();
  }
}
