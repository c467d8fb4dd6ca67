package io.kubemapreduce.runtime.coordinator.core;

import io.kubemapreduce.runtime.task.AttemptId;

/** An attempt that is running. */
final class Attempt {
  final AttemptId id;
  final Seat seat;
  final long startMillis;
  long progressMark;
  long progressMillis;
  boolean needsMaps;

  /** Whether it is a backup or has had one. */
  boolean isRaced;

  Attempt(AttemptId id, Seat seat, long nowMillis) {
    this.id = id;
    this.seat = seat;
    startMillis = nowMillis;
    progressMillis = nowMillis;
    needsMaps = !id.task().isMap();
  }

  Entry.Stay stayUntil(long nowMillis) {
    return new Entry.Stay(seat.node(), startMillis, nowMillis);
  }
}
