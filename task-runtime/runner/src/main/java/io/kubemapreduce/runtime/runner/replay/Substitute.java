package io.kubemapreduce.runtime.runner.replay;

import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import java.io.IOException;
import java.util.Optional;

/**
 * Takes the place of the input of a task's map, or of its reduce, for one run. What it returns is
 * closed after that.
 */
interface Substitute {
  /** Runs a task with a substitute, and returns its error if it fails. */
  @FunctionalInterface
  interface Runner {
    Optional<String> run(Substitute substitute) throws IOException;
  }

  default MapInput forMap(MapInput real) throws IOException {
    return real;
  }

  default RecordCursor forReduce(RecordCursor real) throws IOException {
    return real;
  }
}
