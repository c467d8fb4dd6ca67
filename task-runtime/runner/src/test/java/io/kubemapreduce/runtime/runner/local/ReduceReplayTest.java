package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.quote;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.runner.replay.Outcome;
import io.kubemapreduce.runtime.runner.replay.PastTask;
import io.kubemapreduce.runtime.runner.replay.ReadyTask;
import io.kubemapreduce.runtime.runner.replay.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays of tasks that read other tasks. */
class ReduceReplayTest {
  @TempDir private Path directory;
  private JobRunner runner;
  private Replays replays;

  /** A command that copies its input to the file "seen". */
  private String witness;

  @BeforeEach
  void writeInput() throws IOException {
    runner = new JobRunner(directory);
    replays = new Replays(directory);
    witness = "tee " + directory.resolve("seen");
    runner.write(
        "in/a", JobRunner.lines(IntStream.range(0, 300).mapToObj(i -> i * 7 % 100 + "\ta" + i)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hash", "totalOrder"})
  void aJoinsReducerGetsWhatItGotInTheJob(String partitioner) throws Exception {
    runner.write("other", JobRunner.lines(IntStream.range(0, 100).mapToObj(i -> i + "\tz")));
    String job =
        """
        steps:
          - name: join
            inputs: [{paths: [other]}, {paths: [in], splitSize: '1000'}]
            streaming: {mapper: cat, reducer: %s}
            reduce: {partitions: %d, partitioner: %s}
        """;
    runner.output(job.formatted("cat", 3, partitioner));
    runner.write("in/later", "1\tnew\n");

    for (int partition = 0; partition < 3; partition++) {
      replays.run(job.formatted(quote(witness), 7, "hash"), "reduce-" + partition);
      assertThat(directory.resolve("seen"))
          .isNotEmptyFile()
          .hasContent(runner.parts().get("part-r-0000" + partition));
    }
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void theFailedReduceIsTheDefaultAndOnlyItsPartitionIsKept() throws Exception {
    String job =
        "input: {paths: [in], splitSize: '1000'}\nreduce: {partitions: 10}\n"
            + script("cat", "reducer: " + quote("! grep ^42"));
    runner.failure(job);
    PastTask past = PastTask.lastFailed(replays.history());
    List<Progress> heard = new ArrayList<>();

    try (Replay replay = replays.open(job)) {
      ReadyTask task = replay.prepare(past, heard::add);

      long keptBytes =
          runner.filesIn("tmp").stream()
              .mapToLong(name -> directory.resolve("tmp").resolve(name).toFile().length())
              .sum();
      assertThat(keptBytes).isBetween(1L, Files.size(directory.resolve("in/a")) / 2);
      assertThat(((Outcome.Failed) task.run()).message())
          .contains("given 10 keys", "the reducer exited with status 1");
    }
    assertThat(heard)
        .extracting(progress -> progress.maps().succeeded())
        .containsExactly(0, 1, 2, 3);
  }

  @Test
  void aChangedInputOrAFailingMapStopsIt() throws Exception {
    runner.failure(script("cat", "reducer: 'false'"));

    assertThatThrownBy(() -> replays.run(script("exit 9"), "reduce-0"))
        .hasMessageContainingAll("since map-00000, which must run before it, failed", "status 9");
    assertThatThrownBy(() -> replays.run(script("cat") + "reduce: {partitions: 0}", "reduce-0"))
        .hasMessageContaining("or no reduces");
    runner.write("in/a", "other\n");
    assertThatThrownBy(() -> replays.run(script("cat"), "reduce-0"))
        .hasMessageContainingAll("reduce-00000 cannot be replayed", "in/a has been changed");
  }

  @Test
  void aLaterRoundAndAStepAfterALoopGetTheirFilesAndCounters() throws Exception {
    runner.write("in/a", "1\n");
    String job =
        """
        steps:
          - {name: total, streaming: {mapper: cat}}
          - name: add
            inputs: [{paths: [in]}]
            files: [{name: total, step: total}]
            streaming:
              mapper: "echo $(( $(cat total) * 2 + $(cat) )); echo reporter:counter:a,b,$KMR_ROUND >&2"
              reducer: %s
            repeat: {from: total, rounds: 4}
          - {name: show, streaming: {mapper: %s}, reduce: {partitions: 0}}
        """;
    assertThat(runner.output(job.formatted("cat", "cat"))).isEqualTo("31\n");

    String telling = "cat; echo $KMR_PREVIOUS_COUNTERS > " + directory.resolve("counters");
    replays.run(job.formatted(quote(witness + " | { " + telling + "; }"), "cat"), "reduce3r3-0");
    assertThat(directory.resolve("seen")).hasContent("15\n");
    assertThat(directory.resolve("counters")).hasContent("a.b 2\n");
    replays.run(job.formatted("cat", quote(witness)), "reduce4-0");
    assertThat(directory.resolve("seen")).hasContent("31\n");
    assertThatThrownBy(() -> replays.run(job.formatted("cat", "cat"), "reduce4-1"))
        .hasMessageContaining("no such task");
  }
}
