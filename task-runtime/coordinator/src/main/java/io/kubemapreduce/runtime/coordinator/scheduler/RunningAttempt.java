package io.kubemapreduce.runtime.coordinator.scheduler;

import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.id.AttemptId;

/** An attempt that is running. */
final class RunningAttempt {
  /**
   * Heartbeats come every second. A longer gap says nothing of the task, as the network may be to
   * blame.
   */
  private static final long MAX_GAP_MILLIS = 3_000;

  final AttemptId id;
  final WorkerState seat;
  final long startMillis;
  private long progressMark;
  private long beatMillis;

  /** For how long its heartbeats have shown no progress. */
  long stalledMillis;

  boolean needsMaps;

  /** Whether it is a backup or has had one. */
  boolean isRaced;

  RunningAttempt(AttemptId id, WorkerState seat, long nowMillis) {
    this.id = id;
    this.seat = seat;
    startMillis = nowMillis;
    beatMillis = nowMillis;
    needsMaps = !id.task().isMap();
  }

  void noteHeartbeat(long mark, long nowMillis) {
    stalledMillis =
        mark == progressMark ? stalledMillis + Math.min(MAX_GAP_MILLIS, nowMillis - beatMillis) : 0;
    progressMark = mark;
    beatMillis = nowMillis;
  }

  JournalEntry.AttemptSpan spanUntil(long nowMillis) {
    return new JournalEntry.AttemptSpan(seat.node(), startMillis, nowMillis);
  }
}
