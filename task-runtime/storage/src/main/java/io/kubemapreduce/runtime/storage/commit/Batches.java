package io.kubemapreduce.runtime.storage.commit;

import io.kubemapreduce.runtime.model.concurrent.Threads;
import java.io.IOException;
import java.util.List;

/** A way to send requests whose order does not matter. */
public interface Batches {
  /** Sends several at once. */
  Batches PARALLEL =
      new Batches() {
        private static final int REQUESTS_AT_ONCE = 16;

        @Override
        public <T> void forEach(List<T> items, Threads.Action<T> request) throws IOException {
          Threads.forEach("requests", REQUESTS_AT_ONCE, items, request);
        }
      };

  <T> void forEach(List<T> items, Threads.Action<T> request) throws IOException;
}
