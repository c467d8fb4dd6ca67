package io.kubemapreduce.api;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a job sees under a {@link JobDriver}. */
final class MemoryContext implements TaskContext {
  private final Map<String, String> parameters;
  private final Map<String, Path> files;
  private final int round;
  private final Map<String, Long> previousCounts;
  private final Map<String, Long> counters = new TreeMap<>();
  private final Map<String, List<Map.Entry<Object, Object>>> namedOutputs = new TreeMap<>();
  private @Nullable String inputFile;

  MemoryContext(
      Map<String, String> parameters,
      Map<String, Path> files,
      int round,
      Map<String, Long> previousCounts) {
    this.parameters = Map.copyOf(parameters);
    this.files = files;
    this.round = round;
    this.previousCounts = previousCounts;
  }

  @Override
  public Map<String, String> parameters() {
    return parameters;
  }

  @Override
  public Counter counter(String group, String name) {
    String key = CounterNames.key(group, name);
    counters.putIfAbsent(key, 0L);
    return amount -> counters.merge(key, amount, Math::addExact);
  }

  @Override
  public int round() {
    return round;
  }

  @Override
  public long previousCount(String group, String name) {
    return previousCounts.getOrDefault(CounterNames.key(group, name), 0L);
  }

  @Override
  public void setStatus(String text) {}

  @Override
  public Output output(String folder) {
    return (key, value) ->
        namedOutputs.computeIfAbsent(folder, first -> new ArrayList<>()).add(Map.entry(key, value));
  }

  @Override
  public Path file(String name) {
    return Optional.ofNullable(files.get(name))
        .orElseThrow(() -> new IllegalArgumentException("the driver was given no file " + name));
  }

  @Override
  public String inputFile() {
    return Optional.ofNullable(inputFile)
        .orElseThrow(() -> new IllegalStateException("no record of a file is being mapped"));
  }

  void setInputFile(@Nullable String name) {
    inputFile = name;
  }

  Map<String, Long> counters() {
    return CounterNames.display(counters);
  }

  Map<String, List<Map.Entry<Object, Object>>> namedOutputs() {
    return namedOutputs;
  }
}
