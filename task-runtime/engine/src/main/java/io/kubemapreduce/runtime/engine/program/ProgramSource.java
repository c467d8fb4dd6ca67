package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** A program that has been fetched, and that gives each attempt what it is to run. */
public interface ProgramSource {
  /** Returns the version of each file that was fetched, by where it came from. */
  default Map<String, String> versions() {
    return Map.of();
  }

  /**
   * Returns the program for one attempt, on that attempt's thread.
   *
   * @param atEnd takes what is to be closed when the attempt ends, last first
   */
  LoadedProgram open(AttemptId attempt, Scratch scratch, Consumer<Closeable> atEnd)
      throws IOException;

  /** Takes back the program of an attempt that succeeded. Another may have left it in any state. */
  default void giveBack(AttemptId attempt, LoadedProgram program) throws IOException {}
}
