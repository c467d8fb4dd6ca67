package io.kubemapreduce.runtime.coordinator.simulation;

import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** A fake clock, and what is to happen on it. Events of one moment keep their order. */
final class Timeline {
  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private long nowMillis;
  private long scheduled;

  private record Event(long millis, long order, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return millis != other.millis
          ? Long.compare(millis, other.millis)
          : Long.compare(order, other.order);
    }
  }

  long now() {
    return nowMillis;
  }

  void after(long millis, Runnable action) {
    events.add(new Event(nowMillis + millis, scheduled++, action));
  }

  /** Runs an action again and again, until it returns false. */
  void repeat(long millis, BooleanSupplier action) {
    after(
        millis,
        () -> {
          if (action.getAsBoolean()) {
            repeat(millis, action);
          }
        });
  }

  void runNext() {
    Event event = events.remove();
    nowMillis = event.millis();
    event.action().run();
  }
}
