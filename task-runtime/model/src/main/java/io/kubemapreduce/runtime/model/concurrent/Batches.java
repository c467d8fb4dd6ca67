package io.kubemapreduce.runtime.model.concurrent;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A way to send requests whose order does not matter. */
public interface Batches {
  Batches PARALLEL = atOnce(16);

  /** Returns a way that sends up to this many side by side. */
  static Batches atOnce(int requests) {
    return new Batches() {
      @Override
      public <T> void forEach(List<T> items, Threads.Action<T> request) throws IOException {
        Threads.forEach("requests", requests, items, request);
      }
    };
  }

  <T> void forEach(List<T> items, Threads.Action<T> request) throws IOException;

  /** A question that takes a request to answer. */
  @FunctionalInterface
  interface Test<T> {
    boolean holdsFor(T item) throws IOException;
  }

  default <T> boolean allMatch(List<T> items, Test<T> test) throws IOException {
    AtomicBoolean all = new AtomicBoolean(true);
    forEach(
        items,
        item -> {
          if (all.get() && !test.holdsFor(item)) {
            all.set(false);
          }
        });
    return all.get();
  }
}
