package io.kubemapreduce.runtime.engine.program.java;

import io.kubemapreduce.api.Counter;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.Workspace;
import io.kubemapreduce.runtime.engine.program.Workspaces;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a Java job sees of its attempt. */
final class JavaTaskContext implements TaskContext, Closeable {
  private final AttemptContext attempt;
  private final Supplier<Optional<String>> currentFile;
  private final UserCode code;
  private final Workspaces workspaces;

  /** Sorted, since a job whose spec has them in another order counts as the same. */
  private final Map<String, String> parameters;

  private @Nullable Workspace workspace;

  JavaTaskContext(
      AttemptContext attempt,
      Supplier<Optional<String>> currentFile,
      UserCode code,
      Workspaces workspaces) {
    this.attempt = attempt;
    this.currentFile = currentFile;
    this.code = code;
    this.workspaces = workspaces;
    parameters = Collections.unmodifiableMap(new TreeMap<>(attempt.settings().parameters()));
  }

  @Override
  public Map<String, String> parameters() {
    return parameters;
  }

  @Override
  public Counter counter(String group, String name) {
    Counter counter = attempt.counters().user(group, name);
    return amount -> {
      try {
        counter.add(amount);
      } catch (FatalException e) {
        throw code.escape(e);
      }
    };
  }

  @Override
  public int round() {
    return attempt.attempt().stage().round();
  }

  @Override
  public long previousCount(String group, String name) {
    return attempt
        .assignment()
        .previousCounters()
        .user()
        .getOrDefault(group, Map.of())
        .getOrDefault(name, 0L);
  }

  @Override
  public void setStatus(String text) {
    attempt.counters().setStatus(text);
  }

  @Override
  public Output output(String folder) {
    return new JavaOutput((key, value) -> attempt.output().named(folder).write(key, value), code);
  }

  @Override
  public Path file(String name) {
    if (!attempt.files().containsKey(name)) {
      throw new IllegalArgumentException("spec.files has no " + name);
    }
    return workspace().directory().resolve(name);
  }

  @Override
  public String inputFile() {
    return currentFile
        .get()
        .orElseThrow(() -> new IllegalStateException("no record is being mapped"));
  }

  @Override
  public synchronized void close() throws IOException {
    if (workspace != null) {
      workspace.close();
      workspace = null;
    }
  }

  /** A job that asks for no file pays for no copy. */
  private synchronized Workspace workspace() {
    if (workspace == null) {
      try {
        workspace = workspaces.take(attempt);
      } catch (IOException e) {
        throw code.escape(e);
      }
    }
    return workspace;
  }
}
