package io.kubemapreduce.runtime.runner.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.runner.replay.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A split has at most a thousand files, so this input has four at the default size. */
class SplitGroupsTest {
  private static final int FILES = 3_001;
  private static final String ONE_SLOT = "map: {parallelism: 1}\n";
  private static final String SPAN = "span\t0-3000\n";

  @TempDir static Path directory;

  private final JobRunner runner = new JobRunner(directory);
  private final Replays replays = new Replays(directory);

  @BeforeAll
  static void writeInput() throws IOException {
    for (int file = 0; file < FILES; file++) {
      new JobRunner(directory).write("in/%04d".formatted(file), file + "-" + file + "\n");
    }
  }

  @AfterEach
  void deleteOutput() throws IOException {
    runner.deleteOutput();
  }

  @Test
  void laterSplitsShareATaskInTheirOrderAndItCanBeReplayed() throws Exception {
    String job = JobRunner.java(Spans.class) + ONE_SLOT;

    assertThat(runner.output(job)).isEqualTo(SPAN);

    assertThat(filesOfEachMap()).containsExactly(1_000, 2_001);
    assertThat(replays.history().result().maps().total()).isEqualTo(2);
    assertThat(replays.run(job, "map-00001"))
        .isInstanceOfSatisfying(
            Outcome.Passed.class,
            passed ->
                assertThat(passed.result().count(EngineCounter.MAP_INPUT_RECORDS))
                    .isEqualTo(2_001));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parameters: {COMBINES: never}",
        "parameters: {WRITES: aside}",
        "input: {paths: [in], splitSize: 64Mi}"
      })
  void splitsStaySingleWithNoCombinerWithOwnFilesOrWithAChosenSize(String setting)
      throws Exception {
    assertThat(runner.output(JobRunner.java(Spans.class) + ONE_SLOT + setting)).contains(SPAN);

    assertThat(filesOfEachMap()).containsExactly(1_000, 1_000, 1_000, 1);
  }

  private List<Integer> filesOfEachMap() throws IOException {
    return replays.history().splits().stream().map(split -> split.chunks().size()).toList();
  }

  /** Joins ranges of numbers, and throws unless each goes on from the one before. */
  public static final class Spans implements Job {
    @Override
    public Pipeline<String, String> define(TaskContext context) {
      var spans =
          Input.lines()
              .map(
                  Codecs.STRING,
                  Codecs.STRING,
                  (offset, line, out) -> {
                    out.emit("span", line.toString());
                    if (context.parameters().containsKey("WRITES")) {
                      context.output("aside").write(line);
                    }
                  });
      return (context.parameters().containsKey("COMBINES") ? spans : spans.combine(Spans::join))
          .reduce(Spans::reduce);
    }

    private static String join(String earlier, String later) {
      String[] ends = (earlier + "-" + later).split("-");
      if (Integer.parseInt(ends[2]) != Integer.parseInt(ends[1]) + 1) {
        throw new IllegalStateException(later + " follows " + earlier);
      }
      return ends[0] + "-" + ends[3];
    }

    private static void reduce(String key, Iterable<String> spans, Output out) {
      out.write(
          key, StreamSupport.stream(spans.spliterator(), false).reduce(Spans::join).orElseThrow());
    }
  }
}
