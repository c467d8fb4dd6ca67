package io.kubemapreduce.runtime.program.java;

import io.kubemapreduce.api.Counter;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.runtime.program.AttemptContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What a Java job sees of its attempt. */
record JavaTaskContext(
    AttemptContext attempt, Supplier<Optional<String>> currentFile, UserCode code)
    implements TaskContext {
  @Override
  public Map<String, String> parameters() {
    return Collections.unmodifiableMap(attempt.spec().parametersOrDefault());
  }

  @Override
  public Counter counter(String group, String name) {
    return attempt.counters().user(group, name);
  }

  @Override
  public void setStatus(String text) {
    attempt.counters().setStatus(text);
  }

  @Override
  public Output output(String folder) {
    return new JavaOutput(() -> attempt.output().named(folder), code);
  }

  @Override
  public Path file(String name) {
    Path file = attempt.files().resolve(name);
    if (!Files.exists(file)) {
      throw new IllegalArgumentException("spec.files has no " + name);
    }
    return file;
  }

  @Override
  public String inputFile() {
    return currentFile
        .get()
        .orElseThrow(() -> new IllegalStateException("no record is being mapped"));
  }
}
