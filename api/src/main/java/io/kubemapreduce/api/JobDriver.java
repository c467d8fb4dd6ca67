package io.kubemapreduce.api;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Runs a job on a few records in memory, for a unit test. It makes one map task and one partition.
 * Keys and values pass through their codecs, so the order is the engine's.
 *
 * <pre>{@code
 * JobDriver.Result result = new JobDriver(WordCount::new).lines("to be", "or not to be").run();
 * assertEquals(Map.entry(Text.of("be"), 2L), result.output().get(0));
 * }</pre>
 */
public final class JobDriver {
  /**
   * What a job made. A record with no value has {@link Nothing#NOTHING} for one.
   *
   * @param namedOutputs by folder
   * @param counters by {@code group.name}
   */
  public record Result(
      List<Map.Entry<Object, Object>> output,
      Map<String, List<Map.Entry<Object, Object>>> namedOutputs,
      Map<String, Long> counters) {}

  private record InputRecord(String file, Object key, Object value) {}

  private final Supplier<? extends Job> job;
  private final List<InputRecord> input = new ArrayList<>();
  private final Map<String, String> parameters = new HashMap<>();
  private final Map<String, Path> files = new HashMap<>();
  private String inputFile = "input";
  private long offset;
  private boolean combines = true;

  /** Takes the job's constructor, since the map task and the reduce task each get an instance. */
  public JobDriver(Supplier<? extends Job> job) {
    this.job = job;
  }

  /** Names the file that the records added from now on are in. */
  public JobDriver inputFile(String name) {
    inputFile = name;
    offset = 0;
    return this;
  }

  /** Adds lines, for a job that reads {@link Input#lines}. */
  public JobDriver lines(String... lines) {
    for (String line : lines) {
      Text text = Text.of(line);
      record(offset, text);
      offset += text.length() + 1;
    }
    return this;
  }

  /** Adds a record, of the types that the job's {@link Input} gives. */
  public JobDriver record(Object key, Object value) {
    input.add(new InputRecord(inputFile, key, value));
    return this;
  }

  public JobDriver parameter(String name, String value) {
    parameters.put(name, value);
    return this;
  }

  /** Stands for an entry of {@code spec.files}. */
  public JobDriver file(String name, Path path) {
    files.put(name, path);
    return this;
  }

  /** Leaves the combiner out. A correct job gives the same output. */
  public JobDriver withoutCombiner() {
    combines = false;
    return this;
  }

  /** Runs the job, and throws what it throws. */
  public Result run() throws Exception {
    MemoryContext context = new MemoryContext(parameters, files);
    MemoryShuffle shuffle = new MemoryShuffle();
    map(job.get().define(context), context, shuffle);
    context.setInputFile(null);
    List<Map.Entry<Object, Object>> output = new ArrayList<>();
    shuffle.reduce(job.get().define(context), (key, value) -> output.add(Map.entry(key, value)));
    return new Result(output, context.namedOutputs(), context.counters());
  }

  private <K, V> void map(Pipeline<K, V> pipeline, MemoryContext context, MemoryShuffle shuffle)
      throws Exception {
    Emitter<K, V> out = shuffle.emitter(pipeline, combines);
    Mapper<Object, Object, K, V> mapper = pipeline.branches().get(0).mapper();
    mapper.setup(out);
    for (InputRecord record : input) {
      context.setInputFile(record.file());
      mapper.map(record.key(), record.value(), out);
    }
    mapper.cleanup(out);
  }
}
