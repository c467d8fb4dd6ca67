package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A program that has been fetched, and that gives each attempt what it is to run. */
public interface ProgramSource {
  /** Returns the version of each file that was fetched, by where it came from. */
  default Map<String, String> versions() {
    return Map.of();
  }

  /** Returns a digest of its own files and jars. */
  default String filesDigest() {
    return Json.digest(versions());
  }

  /** Returns the {@link InputOptions#roots} of one of its inputs. */
  default List<Location> rootsOf(int input) {
    return List.of();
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
