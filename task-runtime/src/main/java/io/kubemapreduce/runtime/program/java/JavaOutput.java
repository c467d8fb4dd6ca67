package io.kubemapreduce.runtime.program.java;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.Output;
import io.kubemapreduce.runtime.output.TaskOutput;
import java.io.IOException;

/** What a Java job sees of its attempt's output. */
record JavaOutput(TaskOutput output, UserCode code) implements Output {
  @Override
  public void write(Object key, Object value) {
    requireNonNull(key, "a key that is written must not be null");
    requireNonNull(value, "a value that is written must not be null; write(record) takes none");
    try {
      output.write(key, value);
    } catch (IOException | RuntimeException e) {
      throw code.escape(e);
    }
  }
}
