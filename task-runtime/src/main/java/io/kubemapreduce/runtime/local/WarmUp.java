package io.kubemapreduce.runtime.local;

import io.kubemapreduce.crds.job.Phase;
import io.kubemapreduce.crds.json.Json;
import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.coordinator.History;
import io.kubemapreduce.runtime.coordinator.core.Entry;
import io.kubemapreduce.runtime.task.Threads;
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
              Entry started = new Entry.Started(UUID.randomUUID().toString(), 0);
              Json.write(
                  new History(
                      0,
                      Progress.of(Phase.PLANNING, ""),
                      List.of(started, new Entry.Planned(List.of()))));
            })
        .start();
  }
}
