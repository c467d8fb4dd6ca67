package io.kubemapreduce.api;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs a job, or one step of it, on a few records in memory, for a unit test. It makes one map task
 * for each input, and one partition. Keys and values pass through their codecs, so the order is the
 * engine's.
 *
 * <pre>{@code
 * JobDriver.Result result = new JobDriver(WordCount::new).lines("to be", "or not to be").run();
 * assertEquals(Map.entry(Text.of("be"), 2L), result.output().get(0));
 * }</pre>
 */
public final class JobDriver {
  /**
   * What a job or a step made. A record with no value has {@link Nothing#NOTHING} for one.
   *
   * @param namedOutputs by folder
   * @param counters by {@code group.name}
   */
  public record Result(
      List<Map.Entry<Object, Object>> output,
      Map<String, List<Map.Entry<Object, Object>>> namedOutputs,
      Map<String, Long> counters) {}

  private final Supplier<? extends Job> job;
  private final Map<String, MemoryInput> inputs = new LinkedHashMap<>();
  private final Map<String, String> parameters = new HashMap<>();
  private final Map<String, Path> files = new HashMap<>();
  private final Map<String, Long> previousCounts = new HashMap<>();
  private String inputName = "";
  private int round;
  private boolean combines = true;

  /** Takes the job's constructor, since each task gets an instance. */
  public JobDriver(Supplier<? extends Job> job) {
    this.job = job;
  }

  /**
   * Names the input that the records added from now on belong to. The order of these calls stands
   * for that of the step's {@code inputs}.
   */
  public JobDriver input(String name) {
    inputName = name;
    inputs.putIfAbsent(name, new MemoryInput());
    return this;
  }

  /** Names the file that the records added from now on are in. */
  public JobDriver inputFile(String name) {
    input().startFile(name);
    return this;
  }

  /** Adds lines, for {@link Input#lines} or {@link Input#keyValues}. */
  public JobDriver lines(String... lines) {
    Stream.of(lines).map(Text::of).forEach(input()::addLine);
    return this;
  }

  /** Names the columns of the rows that are added to this input from now on. */
  public JobDriver header(String... columns) {
    input().setHeader(List.of(columns));
    return this;
  }

  /**
   * Adds a row, for {@link Input#csv}, {@link Input#parquet} and the like. Typed getters parse its
   * text.
   */
  public JobDriver row(String... fields) {
    input().addRow(Stream.of(fields).map(Text::of).toList());
    return this;
  }

  /** Adds a record, of the types that the job's {@link Input} gives. */
  public JobDriver record(Object key, Object value) {
    input().addRecord(key, value);
    return this;
  }

  /** Runs an earlier step now, and adds its result. */
  public JobDriver step(JobDriver earlier) throws Exception {
    input().addResult(earlier.run(earlier.newContext()));
    return this;
  }

  /**
   * Runs this step now, and returns a driver for the next, which reads its result. That one starts
   * with the parameters, the files, the round and the choice of combining that this one has.
   */
  public JobDriver then(Supplier<? extends Job> nextStep) throws Exception {
    JobDriver next = new JobDriver(nextStep).step(this).round(round);
    next.parameters.putAll(parameters);
    next.files.putAll(files);
    next.previousCounts.putAll(previousCounts);
    next.combines = combines;
    return next;
  }

  public JobDriver parameter(String name, String value) {
    parameters.put(name, value);
    return this;
  }

  /** Stands for an entry of {@code spec.files}, or of the step's. */
  public JobDriver file(String name, Path path) {
    files.put(name, path);
    return this;
  }

  /** Sets {@link TaskContext#round}. */
  public JobDriver round(int number) {
    round = number;
    return this;
  }

  /** Sets one of the answers of {@link TaskContext#previousCount}. */
  public JobDriver previousCount(String group, String name, long count) {
    previousCounts.put(CounterNames.key(group, name), count);
    return this;
  }

  /** Leaves the combiner out. A correct job gives the same output. */
  public JobDriver withoutCombiner() {
    combines = false;
    return this;
  }

  /**
   * Runs the job, and throws what it throws.
   *
   * @throws IllegalArgumentException if the inputs' names or codecs do not fit the job
   */
  public Result run() throws Exception {
    MemoryContext context = newContext();
    return new Result(run(context).records(), context.namedOutputs(), context.counters());
  }

  private MemoryResult run(MemoryContext context) throws Exception {
    Map<String, MemoryInput> given = inputs.isEmpty() ? Map.of("", new MemoryInput()) : inputs;
    List<String> names = new ArrayList<>(given.keySet());
    MemoryShuffle shuffle = new MemoryShuffle(names, combines);
    for (Map.Entry<String, MemoryInput> input : given.entrySet()) {
      Job task = job.get();
      Pipeline<?, ?> pipeline = task.define(context);
      int number = names.indexOf(input.getKey());
      Input<?, ?> wanted = pipeline.branchesOf(names).get(number).input();
      shuffle.map(pipeline, number, input.getValue().readAs(wanted, nameOf(task)), context);
    }
    Job task = job.get();
    return shuffle.reduce(task.define(context), nameOf(task));
  }

  private MemoryInput input() {
    return inputs.computeIfAbsent(inputName, first -> new MemoryInput());
  }

  private MemoryContext newContext() {
    return new MemoryContext(parameters, files, round, previousCounts);
  }

  private static String nameOf(Job step) {
    return step.getClass().getName();
  }
}
