package io.kubemapreduce.runtime.engine.program.java;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.Output;
import io.kubemapreduce.runtime.engine.output.PartFile;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import java.io.IOException;

/** What a Java job sees of one of its attempt's files. */
record JavaOutput(Operation<PartFile> file, UserCode code) implements Output {
  @Override
  public void write(Object key, Object value) {
    requireNonNull(key, "a key that is written must not be null");
    requireNonNull(value, "a value that is written must not be null; write(record) takes none");
    try {
      file.run().write(key, value);
    } catch (IOException | RuntimeException e) {
      throw code.escape(e);
    }
  }
}
