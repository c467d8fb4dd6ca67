package io.kubemapreduce.runtime.worker;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import java.io.IOException;

/** How far an attempt is, as its heartbeats tell it. */
public final class AttemptProgress {
  private final AttemptId attempt;
  private final Counters counters = new Counters();
  private final Transfers transfers = new Transfers();
  private volatile boolean needsInput;

  public AttemptProgress(Assignment assignment) {
    attempt = assignment.attempt();
    needsInput = assignment.readsTasks();
  }

  public Counters counters() {
    return counters;
  }

  /** Runs the attempt, whose waits for storage and for other pods then count as progress. */
  public <T> T watch(Operation<T> work) throws IOException {
    return transfers.within(work);
  }

  /** Notes that it has all of its shuffle input on its own disk. */
  public void noteFetched() {
    needsInput = false;
  }

  void stop() {
    transfers.stop();
  }

  public Heartbeat heartbeat() {
    return new Heartbeat(
        attempt, counters.progressMark() + transfers.progressMark(), needsInput, counters.status());
  }
}
