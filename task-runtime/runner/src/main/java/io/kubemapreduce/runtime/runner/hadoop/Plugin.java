package io.kubemapreduce.runtime.runner.hadoop;

import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the module {@code hadoop} offers. It lives in a class loader of its own; see {@link
 * PluginLoader}.
 */
public interface Plugin {
  /**
   * What a driver runs.
   *
   * @param jar null for Hadoop Streaming
   * @param home where relative paths start, if not in the working directory
   */
  record Launch(
      @Nullable Path jar,
      @Nullable String mainClass,
      List<String> arguments,
      @Nullable String home) {}

  /** Runs the program's main method, which may end the process. */
  void drive(Launch launch, Stores stores, SubmissionRunner runner) throws Exception;

  /**
   * Reads the submission with this bundle. A plugin that does so runs one attempt at a time, and
   * never a driver.
   */
  Loaded load(Path bundle, Stores stores) throws IOException;

  /** A submission's program. */
  interface Loaded extends Closeable {
    /** As {@link ProgramSource#open}. */
    Program open(AttemptId attempt, Scratch scratch, Consumer<Closeable> atEnd) throws IOException;
  }
}
