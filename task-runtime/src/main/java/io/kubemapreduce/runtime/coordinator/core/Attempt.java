package io.kubemapreduce.runtime.coordinator.core;

import io.kubemapreduce.runtime.task.AttemptId;

/** An attempt that is running. */
final class Attempt {
  /**
   * Heartbeats come every second. A longer gap says nothing of the task, as the network may be to
   * blame.
   */
  private static final long MAX_GAP_MILLIS = 3_000;

  final AttemptId id;
  final Seat seat;
  final long startMillis;
  private long progressMark;
  private long beatMillis;

  /** For how long its heartbeats have shown no progress. */
  long stalledMillis;

  boolean needsMaps;

  /** Whether it is a backup or has had one. */
  boolean isRaced;

  Attempt(AttemptId id, Seat seat, long nowMillis) {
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

  Entry.Stay stayUntil(long nowMillis) {
    return new Entry.Stay(seat.node(), startMillis, nowMillis);
  }
}
