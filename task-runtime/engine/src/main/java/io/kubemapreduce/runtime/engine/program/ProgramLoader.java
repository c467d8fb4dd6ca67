package io.kubemapreduce.runtime.engine.program;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Finds the programs that stages name. */
@FunctionalInterface
public interface ProgramLoader {
  ProgramSource load(String name) throws IOException;

  /** Returns a loader that fetches each program once, on first use, for all threads. */
  default ProgramLoader cached() {
    Map<String, ProgramSource> loaded = new HashMap<>();
    return name -> {
      synchronized (loaded) {
        ProgramSource program = loaded.get(name);
        if (program == null) {
          program = load(name);
          loaded.put(name, program);
        }
        return program;
      }
    };
  }
}
