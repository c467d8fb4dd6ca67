package io.kubemapreduce.runtime.engine.program.java;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.Output;
import java.io.IOException;

/** What a Java job sees of a named output, or of its step's result. */
record JavaOutput(JavaOutput.Target target, UserCode code) implements Output {
  /** The engine's side. */
  @FunctionalInterface
  interface Target {
    void write(Object key, Object value) throws IOException;
  }

  @Override
  public void write(Object key, Object value) {
    requireNonNull(key, "a key that is written must not be null");
    requireNonNull(value, "a value that is written must not be null; write(record) takes none");
    try {
      if (code.held().isHolding()) {
        Object heldKey = HeldWrites.copyOf(key);
        Object heldValue = HeldWrites.copyOf(value);
        code.held().add(() -> write(heldKey, heldValue));
      } else {
        target.write(key, value);
      }
    } catch (IOException | RuntimeException e) {
      throw code.escape(e);
    }
  }
}
