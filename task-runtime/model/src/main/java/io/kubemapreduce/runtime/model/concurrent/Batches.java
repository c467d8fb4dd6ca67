package io.kubemapreduce.runtime.model.concurrent;

import java.io.IOException;
import java.util.List;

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
}
