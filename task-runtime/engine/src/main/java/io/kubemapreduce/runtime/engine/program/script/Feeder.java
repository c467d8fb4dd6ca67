package io.kubemapreduce.runtime.engine.program.script;

import java.io.IOException;

/** Gives a script all of its input. */
@FunctionalInterface
interface Feeder {
  void feed(Shell shell) throws IOException;

  static Feeder of(LineSource lines) {
    return shell -> new StandardInput(shell).copy(lines, () -> {});
  }
}
