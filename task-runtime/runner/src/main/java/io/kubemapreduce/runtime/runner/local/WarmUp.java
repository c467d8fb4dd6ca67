package io.kubemapreduce.runtime.runner.local;

import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.journal.JournalCodec;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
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
              JournalEntry started = new JournalEntry.Started(UUID.randomUUID().toString(), 0, 1);
              Destination output =
                  new Destination(
                      Location.parse("/"),
                      new JobId("", "", ""),
                      List.of(),
                      Destination.Mode.CREATE);
              Dataflow stages =
                  Dataflow.mapReduce(
                      1,
                      new Source.Splits(List.of()),
                      "",
                      new Sink.Shuffle(1, false),
                      output,
                      new TaskPolicy(1, false, 1));
              JournalCodec.history(
                  new History(
                      Progress.of(Phase.PLANNING, ""),
                      List.of(started, new JournalEntry.StagesAdded(stages))));
            })
        .start();
  }
}
