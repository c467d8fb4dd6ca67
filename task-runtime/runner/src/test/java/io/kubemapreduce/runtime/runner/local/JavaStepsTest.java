package io.kubemapreduce.runtime.runner.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.StepProgress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs with several steps in Java. */
class JavaStepsTest {
  @TempDir private Path directory;
  private JobRunner runner;

  @BeforeEach
  void writeInput() throws IOException {
    runner = new JobRunner(directory);
    runner.write("in", "b a b\n");
  }

  public static final class Count implements Job {
    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      return Input.lines()
          .<Text, Long>map(
              Codecs.TEXT,
              Codecs.LONG,
              (offset, line, out) -> line.words().forEach(word -> out.emit(word, 1L)))
          .reduce(
              Codecs.TEXT,
              Codecs.LONG,
              (word, ones, out) ->
                  out.emit(word, StreamSupport.stream(ones.spliterator(), false).count()));
    }
  }

  public static final class Twice implements Job {
    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      return Input.fromStep(Codecs.TEXT, Codecs.LONG)
          .unchanged()
          .reduce(
              Codecs.TEXT,
              Codecs.LONG,
              (word, counts, out) -> {
                long twice = 2 * counts.iterator().next();
                context.counter("t", "sum").add(twice);
                out.emit(word, twice);
                context.output("seen").write(context.round(), context.previousCount("t", "sum"));
              });
    }
  }

  public static final class OfInts implements Job {
    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      return Input.fromStep(Codecs.TEXT, Codecs.INT).unchanged();
    }
  }

  public static final class OfLongs implements Job {
    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      return Input.fromStep(Codecs.TEXT, Codecs.LONG)
          .map(Codecs.LONG, Codecs.TEXT, (word, count, out) -> out.emit(count, word));
    }
  }

  public static final class OfText implements Job {
    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      return Input.keyValues()
          .map(Codecs.TEXT, Codecs.TEXT, (key, value, out) -> out.emit(value, key));
    }
  }

  /** Gives one key far more values than a side keeps in memory. */
  public static final class Product implements Job {
    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      Pipeline<Integer, Long> many =
          Input.lines()
              .named("many")
              .map(
                  Codecs.INT,
                  Codecs.LONG,
                  (offset, line, out) ->
                      LongStream.range(0, 300_000).forEach(number -> out.emit(7, number)));
      Pipeline<Integer, Text> few =
          Input.fromStep(Codecs.TEXT, Codecs.LONG)
              .named("few")
              .map(Codecs.INT, Codecs.TEXT, (word, count, out) -> out.emit(7, word));
      return many.join(few)
          .reduce(
              (key, numbers, words, out) -> {
                for (Text word : words) {
                  long expected = 0;
                  for (long number : numbers) {
                    expected += number == expected ? 1 : 0;
                  }
                  out.write(word, expected);
                }
              });
    }
  }

  /** Its classes outlast a task, since it has a native method. */
  public static final class Caching implements Job {
    private static int firstRound;

    static native void unused();

    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      firstRound = firstRound == 0 ? context.round() : firstRound;
      return Input.lines()
          .map(
              Codecs.INT,
              Codecs.NOTHING,
              (offset, line, out) -> out.emit(firstRound, Nothing.NOTHING));
    }
  }

  public static final class Placing implements Job {
    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      return Input.fromStep(Codecs.TEXT, Codecs.LONG)
          .unchanged()
          .partition((word, partitions) -> Integer.parseInt(context.parameter("PARTITION")));
    }
  }

  @Test
  void pairsThatGoStraightIntoTheNextSorterAreCountedAndBlamedRightly() throws Exception {
    String job =
        "parameters: {PARTITION: '%s'}\nreduce: {partitions: 2}\n"
            + steps(step("count", Count.class, ""), step("place", Placing.class, ""));

    assertThat(runner.failure(job.formatted("none")))
        .contains("in the step place, java.lang.NumberFormatException");
    assertThat(runner.run(job.formatted("1")).counters())
        .containsEntry("MAP_INPUT_RECORDS", 3L)
        .containsEntry("MAP_OUTPUT_RECORDS", 5L)
        .containsEntry("REDUCE_OUTPUT_RECORDS", 4L);
    assertThat(runner.parts())
        .isEqualTo(Map.of("part-r-00000", "", "part-r-00001", "a\t1\nb\t2\n"));
  }

  public static final class TwoLines implements Job {
    @Override
    public Pipeline<?, ?> define(TaskContext context) {
      return Input.lines()
          .map(Codecs.TEXT, Codecs.LONG, (offset, line, out) -> out.emit(Text.of("x\ny"), 1L));
    }
  }

  @Test
  void aRecordWithALineBreakNeverPassesForTwo() throws Exception {
    String first = step("first", TwoLines.class, "");

    assertThat(runner.failure(steps(first, step("next", OfText.class, ""))))
        .contains("first", "line break", "x\\ny");
    assertThat(
            runner.failure(
                steps(
                    first,
                    "{name: next, inputs: [{paths: [in]}], files: [{name: f, step: first}], streaming: {mapper: cat}}")))
        .contains("first", "line break");
    assertThat(runner.output(steps(first, step("next", OfLongs.class, "")))).isEqualTo("1\tx\ny\n");
  }

  @Test
  void aStepThatFailsAtOnceIsShownAsFailed() throws Exception {
    assertThat(runner.run(steps(step("first", OfInts.class, ""))).steps())
        .extracting(StepProgress::phase)
        .containsExactly(Phase.FAILED);
  }

  @Test
  void noStaticFieldOutlastsARound() throws Exception {
    assertThat(runner.output(steps(step("cache", Caching.class, "repeat: {rounds: 4}"))))
        .isEqualTo("4\n");
  }

  @Test
  void aJoinWithNoPartitionsIsRefused() throws Exception {
    assertThat(
            runner.failure(
                steps(
                    step("count", Count.class, ""),
                    step(
                        "product",
                        Product.class,
                        "inputs: [{name: few, step: count}, {name: many, paths: [in]}], reduce: {partitions: 0}"))))
        .contains("product", "cannot be 0");
  }

  @Test
  void aLoopPassesTypedRecordsAndPublishesItsLastRound() throws Exception {
    runner.output(
        steps(step("count", Count.class, ""), step("twice", Twice.class, "repeat: {rounds: 3}")));

    assertThat(runner.parts())
        .isEqualTo(Map.of("part-r-00000", "a\t8\nb\t16\n", "seen/part-r-00000", "3\t12\n3\t12\n"));
  }

  @Test
  void aScriptAndAFileGetATypedResultAsText() throws Exception {
    assertThat(
            runner.output(
                steps(
                    step("count", Count.class, ""),
                    step("swap", OfLongs.class, ""),
                    "{name: show, files: [{name: counts, step: count}], streaming: {mapper: cat - counts}}")))
        .isEqualTo("1\ta\n2\tb\na\t1\nb\t2\n");
  }

  @Test
  void aJobThatWasWrittenForTextReadsOneThatHasNoReducer() throws Exception {
    assertThat(
            runner.output(
                steps(
                    step("count", Count.class, ""),
                    step("swap", OfLongs.class, ""),
                    step("back", OfText.class, ""))))
        .isEqualTo("a\t1\nb\t2\n");
  }

  @Test
  void eachSideOfAJoinMayBeLargeAndBeReadAgain() throws Exception {
    assertThat(
            runner.output(
                steps(
                    step("count", Count.class, ""),
                    step(
                        "product",
                        Product.class,
                        "inputs: [{name: few, step: count}, {name: many, paths: [in]}]"))))
        .isEqualTo("a\t300000\nb\t300000\n");
  }

  @Test
  void inputsWhoseNamesAreNotTheClassesAreRefused() throws Exception {
    assertThat(
            runner.failure(
                steps(
                    step("count", Count.class, ""),
                    step(
                        "product",
                        Product.class,
                        "inputs: [{name: few, step: count}, {name: much, paths: [in]}]"))))
        .contains("product", "\"many\"", "\"much\"");
  }

  @Test
  void codecsThatDoNotFitAreRefusedWithBothNamesEvenWithNoRecord() throws Exception {
    runner.write("in", "\n");

    assertThat(
            runner.failure(steps(step("count", Count.class, ""), step("next", OfInts.class, ""))))
        .isEqualTo(
            "The step next failed. It reads keys of TEXT and values of INT, but the step count gives keys of TEXT and values of LONG.");
    assertThat(
            runner.failure(steps(step("count", Count.class, ""), step("next", OfText.class, ""))))
        .contains("next", "the step count gives keys of TEXT", "Input.fromStep");
    assertThat(
            runner.failure(
                steps("{name: print, streaming: {mapper: cat}}", step("next", OfInts.class, ""))))
        .contains("next", "the step print gives lines");
    assertThat(runner.failure(steps(step("first", OfInts.class, ""))))
        .contains("first", "this input has paths");
  }

  @Test
  void aNamedOutputOfAStepWithNoOutputIsNotLostQuietly() throws Exception {
    assertThat(
            runner.failure(
                steps(
                    step("count", Count.class, ""),
                    step("twice", Twice.class, ""),
                    step("swap", OfLongs.class, ""))))
        .isEqualTo(
            "The step twice failed. It writes seen/part-r-00000, but the step has no output. The reducer was at the key a.");
  }

  private static String step(String name, Class<? extends Job> job, String more) {
    return "{name: %s, java: {class: %s}, %s}".formatted(name, job.getName(), more);
  }

  private static String steps(String... steps) {
    return "maxAttempts: 1\nsteps: [" + String.join(", ", steps) + "]";
  }
}
