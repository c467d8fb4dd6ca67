package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.runner.replay.Outcome;
import io.kubemapreduce.runtime.runner.replay.PastTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
  /** Fails on the line "bad", which is in the second of three splits. */
  private static final String PICKY =
      "input: {paths: [in], splitSize: '8'}\n"
          + script("awk '/bad/ { print \"no good: \" $0 > \"/dev/stderr\"; exit 3 } { print }'");

  @TempDir private Path directory;
  private JobRunner runner;
  private Replays replays;

  /** Throws on the line "bad". */
  static final class Picky implements Job {
    @Override
    public Pipeline<Text, Long> define(TaskContext context) {
      return Input.lines().map(Codecs.TEXT, Codecs.LONG, Picky::map);
    }

    private static void map(Long offset, Text line, Emitter<Text, Long> out) {
      if (line.toString().equals("bad")) {
        throw new IllegalStateException("on " + Thread.currentThread().getName());
      }
    }
  }

  @BeforeEach
  void writeInput() throws IOException {
    runner = new JobRunner(directory);
    replays = new Replays(directory);
    runner.write("in/lines", "one\ntwo\nsix\nbad\nten\n");
  }

  @Test
  void theFailedMapFailsAgainAndItsNeighboursPass() throws Exception {
    String cause = runner.failure(PICKY);
    PastTask failed = PastTask.lastFailed(history());

    assertThat(failed.task()).isEqualTo(TaskId.map(1));
    assertThat(PastTask.named("map-1", history())).isEqualTo(failed);
    assertThat(PastTask.named("map-00001.1.1", history())).isEqualTo(failed);
    Outcome.Failed again = (Outcome.Failed) replays.run(PICKY, failed);
    assertThat(again.message()).contains("status 3", "no good: bad");
    assertThat(cause).endsWith(again.message());
    assertThat(again.thrown()).isNull();
    Outcome.Passed last = (Outcome.Passed) replays.run(PICKY, PastTask.named("map-2", history()));
    assertThat(last.counters()).containsEntry("MAP_INPUT_RECORDS", 1L);
  }

  @Test
  void aJavaMapperRunsOnTheCallersThreadAndKeepsItsException() throws Exception {
    String job = JobRunner.java(Picky.class) + "maxAttempts: 1";
    runner.failure(job);
    PastTask map = PastTask.lastFailed(history());

    Outcome.Failed again =
        (Outcome.Failed) Threads.await(Threads.start("caller", () -> replays.run(job, map)));

    assertThat(again.thrown()).isInstanceOf(IllegalStateException.class).hasMessage("on caller");
    assertThat(again.thrown().getStackTrace()[0].getMethodName()).isEqualTo("map");
  }

  @Test
  void aMapOnlyTaskWithAConfigMapLeavesNoFileAnywhere() throws Exception {
    runner.failure(PICKY);
    List<String> before = runner.filesIn("out");
    runner.write("configmaps/code/mapper.sh", "sed 's,^,folder\t,'");
    String mended =
        script("sh mapper.sh", "namedOutputs: true")
            + "reduce: {partitions: 0}\nfiles: [{configMap: code}]";

    Outcome.Passed passed = (Outcome.Passed) replays.run(mended, PastTask.lastFailed(history()));

    assertThat(passed.counters()).containsEntry("NAMED_OUTPUT_RECORDS", 2L);
    assertThat(runner.filesIn("out")).isEqualTo(before);
    assertThat(directory.resolve("out/_kmr").toFile().list()).hasSize(1);
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void anInputMayHaveGrownButNotChanged() throws Exception {
    runner.failure(PICKY);
    PastTask map = PastTask.lastFailed(history());
    Path input = directory.resolve("in/lines");
    String refusal =
        "map-00001 cannot be replayed: its input " + input + " has been changed or deleted";

    Files.writeString(input, "more\n", StandardOpenOption.APPEND);
    assertThat(((Outcome.Failed) replays.run(PICKY, map)).message()).contains("no good: bad");
    runner.write("in/lines", "one\ntwo\nsix\nfix\nten\n");
    assertRefused(() -> replays.run(PICKY, map), refusal);
    Files.delete(input);
    assertRefused(() -> replays.run(PICKY, map), refusal);
  }

  @Test
  void whatIsNotOneOfTheJobsTasksIsRefused() throws Exception {
    runner.failure(script("cat", "reducer: 'false'"));
    History history = history();

    assertRefused(() -> PastTask.named("reduce-1", history), "The job has no reduce-00001;");
    assertRefused(
        () -> PastTask.named("map-1", history),
        "The job has no map-00001; the last of its kind is map-00000.");
    assertRefused(
        () -> PastTask.named("map-99999999999", history),
        "map-99999999999 is not the name of a task");
  }

  @Test
  void whatOnlyAClusterOrHadoopCanRunIsRefused() {
    History onNode = planOf("node://logs/a", List.of(new InputFile.Copy("node-1", "1")));
    History ofHadoop = planOf("/split-0", List.of());

    assertRefused(
        () -> replays.run(PICKY, PastTask.named("map-0", onNode)),
        "map-00000 cannot be replayed: its input, node://logs/a, is in a node dataset");
    assertRefused(() -> PastTask.named("map-0", ofHadoop), "A Hadoop job cannot be replayed");
    assertRefused(() -> replays.open("hadoop: {jar: a.jar}"), "A Hadoop job cannot be replayed");
    assertRefused(() -> PastTask.lastFailed(onNode), "No task failed");
  }

  @Test
  void aMapOfAnyStepRunsWithItsInputsMapperFormatAndRound() throws Exception {
    runner.write("table.csv", "id,name\n1,bad\n");
    String job =
        """
        maxAttempts: 1
        steps:
          - {name: first, streaming: {mapper: cat}}
          - name: join
            inputs:
              - {step: first}
              - {paths: [table.csv], format: csv, header: true, mapper: %s}
            streaming: {mapper: cat}
            repeat: {rounds: 3}
        """;
    String failing =
        job.formatted(JobRunner.quote("echo $KMR_STEP $KMR_ROUND $(cut -f 2) >&2; exit 3"));
    runner.failure(failing);
    PastTask map = PastTask.lastFailed(history());
    String renumbered =
        job.formatted("cat")
            .replace("{name: first,", "{name: first, inputs: [{paths: [in]}, {paths: [in]}],");

    assertThat(map.task()).hasToString("map2r1-00000");
    assertThat(PastTask.named("map2-0", history())).isEqualTo(map);
    assertThat(((Outcome.Failed) replays.run(failing, map)).message()).contains("join 1 bad");
    assertThat(((Outcome.Passed) replays.run(renumbered, map)).counters())
        .containsEntry("MAP_INPUT_RECORDS", 1L);
    assertThat(
            ((Outcome.Passed) replays.run(failing, PastTask.named("map-0", history()))).counters())
        .containsEntry("MAP_INPUT_RECORDS", 5L);
    assertRefused(
        () -> replays.run(PICKY, map),
        "map2r1-00000 cannot be replayed with this program: it has no step join whose input 2 has paths.");
    for (String absent : List.of("map2r2-00000", "map1r1-00000", "map3-00000")) {
      assertRefused(
          () -> PastTask.named(absent, history()),
          "The job has no "
              + absent
              + "; its tasks begin with map-00000 (step first), reduce-00000 (step first), ");
    }
  }

  private History history() throws IOException {
    return replays.history();
  }

  private static History planOf(String file, List<InputFile.Copy> copies) {
    Chunk whole = new Chunk(new InputFile(Location.parse(file), 5, copies), 0, 5);
    Split split =
        copies.isEmpty() ? Split.opaque(5, List.of()) : new Split(List.of(whole), List.of());
    Destination output =
        new Destination(
            Location.parse("/out"),
            new JobId("default", "job", "uid"),
            List.of(),
            Destination.Mode.CREATE);
    Dataflow stages =
        Dataflow.mapReduce(
            1,
            new Source.Splits(List.of(split)),
            "main",
            new Sink.Shuffle(1, false),
            output,
            new TaskPolicy(1, false, 600));
    return new History(
        Progress.of(Phase.FAILED, ""), List.of(new JournalEntry.StagesAdded(stages)));
  }

  private static void assertRefused(ThrowingCallable work, String start) {
    assertThatThrownBy(work).isInstanceOf(FatalException.class).hasMessageStartingWith(start);
  }
}
