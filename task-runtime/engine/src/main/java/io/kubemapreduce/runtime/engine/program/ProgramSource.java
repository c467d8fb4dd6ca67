package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;

/** Gives each attempt the program that it is to run. */
public interface ProgramSource {
  /**
   * Returns the program for one attempt, on that attempt's thread.
   *
   * @param atEnd takes what is to be closed when the attempt ends, last first
   */
  Program open(AttemptId attempt, Scratch scratch, Consumer<Closeable> atEnd) throws IOException;
}
