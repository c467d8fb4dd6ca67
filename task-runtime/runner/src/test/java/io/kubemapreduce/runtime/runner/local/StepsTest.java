package io.kubemapreduce.runtime.runner.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.StepProgress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs with several steps of scripts. */
class StepsTest {
  @TempDir private Path directory;
  private JobRunner runner;

  @BeforeEach
  void writeInput() throws IOException {
    runner = new JobRunner(directory);
    runner.write("in/a", "b\t2\na\t9\n");
    runner.write("other", "a\t1\nc\t3\na\t0\n");
  }

  @Test
  void valuesComeInTheOrderOfTheInputsAndThenInTheirOwn() throws Exception {
    assertThat(
            runner.output(
                """
    input: null
    steps:
      - name: join
        inputs: [{paths: [in]}, {paths: [other]}, {paths: [in], mapper: sed s/9/5/}]
        streaming: {mapper: cat}
    """))
        .isEqualTo("a\t9\na\t0\na\t1\na\t5\nb\t2\nb\t2\nc\t3\n");
  }

  @Test
  void withASortTheInputOnlyBreaksTies() throws Exception {
    assertThat(
            runner.output(
                """
    input: null
    steps:
      - name: join
        inputs:
          - {paths: [in], mapper: "printf 'a\\\\t1\\\\tz\\\\na\\\\t10\\\\tz\\\\n'"}
          - {paths: [other], mapper: "printf 'a\\\\t1\\\\ty\\\\na\\\\t2\\\\ty\\\\n'"}
        streaming: {sort: [{field: 1}, {field: 2, numeric: true}]}
    """))
        .isEqualTo("a\t1\tz\na\t1\ty\na\t2\ty\na\t10\tz\n");
  }

  @Test
  void distinctValuesAreCountedAcrossTheInputs() throws Exception {
    assertThat(
            runner.output(
                """
    input: null
    steps:
      - name: count
        inputs: [{paths: [other]}, {paths: [in]}, {paths: [other]}]
        streaming: {mapper: cat, aggregate: distinct}
    """))
        .isEqualTo("a\t3\nb\t1\nc\t1\n");
  }

  @Test
  void linesPassByteForByte() throws Exception {
    assertThat(
            runner.output(
                """
    reduce: {partitions: 0}
    steps:
      - {name: print, streaming: {mapper: 'printf "\\357\\273\\277a\\r\\n\\n\\0\\377"'}}
      - {name: copy, streaming: {mapper: cat}}
    """))
        .isEqualTo("\357\273\277a\r\n\n\0\377\n");
  }

  @Test
  void fieldsOfACsvInputAreRestoredAfterSeveralSteps() throws Exception {
    runner.write("rows.csv", "k,\"two\nlines\\\"\n");
    assertThat(
            runner.output(
                """
    input: {paths: [rows.csv], format: csv}
    steps: [{name: one, streaming: {mapper: cat}}, {name: two, streaming: {mapper: cat}}]
    output: {format: csv}
    """))
        .isEqualTo("k,\"two\nlines\\\"\n");
  }

  @Test
  void aBackslashIsRefusedWhereItMayBeAnEscapeOrNot() throws Exception {
    runner.write("rows.csv", "k,plain\n");
    runner.write("paths", "k\tC:\\temp\n");
    String job =
        "input: null\noutput: {format: csv}\nsteps: [{name: join, inputs: [{paths: [rows.csv], format: csv}, {paths: [%s], %s}], streaming: {mapper: cat}}]";

    assertThat(runner.failure(job.formatted("paths", ""))).contains("C:\\temp", "delimiter");
    assertThat(runner.output(job.formatted("paths", "delimiter: \"\\n\"")))
        .isEqualTo("k,plain\nk,C:\\temp\n");
    runner.deleteOutput();
    assertThat(runner.output(job.formatted("in", ""))).isEqualTo("a,9\nb,2\nk,plain\n");
  }

  @Test
  void aLoopOfTooManyTasksIsRefusedAtOnce() throws Exception {
    assertThat(
            runner.failure(
                "steps: [{name: big, streaming: {mapper: cat}, reduce: {partitions: 251}, repeat: {rounds: 1000}}]"))
        .contains("big", "round 998, which has 502", "500000");
    assertThat(
            runner.failure(
                """
  reduce: {partitions: 0}
  steps:
    - {name: one, streaming: {mapper: cat}}
    - {name: two, inputs: [{step: one}, {step: one}], streaming: {mapper: cat}, repeat: {from: one, rounds: 30}}
  """))
        .contains("two", "round 18");
  }

  @Test
  void aStepSeesNoFileOfAnother() throws Exception {
    assertThat(
            runner.output(
                "steps: [{name: one, files: [{name: x, content: x}], streaming: {mapper: ls}}, {name: two, streaming: {mapper: cat; ls}}]"))
        .isEqualTo("x\n");
  }

  @Test
  void aStepHasItsOwnParametersAndFilesBesideTheJobs() throws Exception {
    assertThat(
            runner.output(
                """
    parameters: {A: job, B: job}
    files: [{name: x, content: "job "}, {name: y, content: "job "}]
    steps:
      - name: one
        parameters: {B: own}
        files: [{name: y, content: "own "}]
        streaming: {mapper: 'cat x y; echo $A $B $KMR_STEP ${KMR_ROUND-none}'}
      - {name: two, streaming: {mapper: 'cat - x y; echo $A $B $KMR_STEP'}}
    """))
        .isEqualTo("job job job job two\njob own job own one none\n");
  }

  @Test
  void aLoopMapsWhatDoesNotChangeOnceAndKnowsItsRound() throws Exception {
    Progress end =
        runner.run(
            """
    input: null
    steps:
      - name: add
        inputs:
          - {paths: [in], mapper: cat}
          - {paths: [other], mapper: 'echo reporter:counter:t,mapped,1 >&2; cat'}
        streaming:
          reducer: |
            echo reporter:counter:t,round,$KMR_ROUND >&2
            awk '{ sum += $2 } END { print "sum\\t" sum }'
            [ $KMR_ROUND != 3 ] || echo "$KMR_PREVIOUS_COUNTERS"
        repeat: {rounds: 3}
    """);

    assertThat(end.counters()).containsEntry("t.mapped", 1L).containsEntry("t.round", 6L);
    assertThat(runner.parts())
        .containsExactly(Map.entry("part-r-00000", "sum\t23\nt.mapped\t1\nt.round\t2\n"));
    assertThat(end.steps())
        .containsExactly(
            new StepProgress(
                "add", Phase.SUCCEEDED, 3, new TaskCounts(4, 0, 4, 0), new TaskCounts(3, 0, 3, 0)));
  }

  @Test
  void aFileFromInsideALoopIsNewInEachRound() throws Exception {
    runner.write("seed", "0\n");
    assertThat(
            runner.output(
                """
    input: {paths: [seed]}
    steps:
      - {name: centre, streaming: {mapper: cat}}
      - name: move
        inputs: [{paths: [other]}]
        files: [{name: centre, step: centre}]
        streaming: {mapper: 'echo $(($(cat centre) + $(wc -l)))'}
        repeat: {from: centre, rounds: 4}
    """))
        .isEqualTo("12\n");
  }

  @Test
  void aLoopEndsAfterTheRoundWhoseCounterIsZeroAndPublishesOnlyThat() throws Exception {
    assertThat(runner.run(countdown(9, "t.left")).steps().get(0).round()).isEqualTo(3);
    assertThat(runner.parts()).isEqualTo(Map.of("round3/part-r-00000", "0\n"));
    assertThat(runner.filesIn("out")).hasSize(3);
  }

  @Test
  void aLoopThatDoesNotConvergeFails() throws Exception {
    assertThat(runner.failure(countdown(2, "t.left")))
        .contains("down", "t.left", "still 1 in round 2");
    assertThat(runner.parts()).isEmpty();
  }

  @Test
  void aMisspeltCounterDoesNotPassForZero() throws Exception {
    assertThat(runner.failure(countdown(9, "t.lfet"))).contains("t.lfet", "they had t.left");
  }

  @Test
  void theDiskHoldsNoMoreInLaterRounds() throws Exception {
    // Releases follow the journal, which is written once a second.
    String counts =
        runner.output(
            """
    steps:
      - name: wait
        streaming: {mapper: cat, reducer: 'sleep 0.3; cat; echo "files $(ls %s/tmp/*/shuffle-* | wc -l)"'}
        repeat: {rounds: 20}
    """
                .formatted(directory));

    assertThat(
            counts
                .lines()
                .filter(line -> line.startsWith("files "))
                .map(line -> Integer.valueOf(line.substring(6))))
        .hasSize(20)
        .allMatch(files -> files > 0 && files < 20);
  }

  @Test
  void anEarlierStepIsPublishedOnlyIfItHasAnOutputAndTheJobSucceeds() throws Exception {
    String job =
        """
    maxAttempts: 1
    steps:
      - {name: one, streaming: {mapper: cat, aggregate: sum}, output: {path: early, format: jsonLines}}
      - {name: two, streaming: {mapper: %s}}
    """;

    assertThat(runner.failure(job.formatted("exit 3")))
        .contains("in the step two, the mapper exited with status 3");
    assertThat(runner.filesIn("early")).singleElement().asString().endsWith("/history");

    assertThat(runner.output(job.formatted("cat"))).isEqualTo("a\t9\nb\t2\n");
    assertThat(directory.resolve("early/part-r-00000"))
        .hasContent("{\"key\":\"a\",\"value\":9}\n{\"key\":\"b\",\"value\":2}\n");
    assertThat(directory.resolve("early/_SUCCESS")).exists();

    runner.deleteOutput();
    assertThat(runner.failure(job.formatted("cat"))).startsWith("The output early already exists");
  }

  @Test
  void outputsMayNotOverlapEachOtherOrAnyInput() throws Exception {
    String job =
        "steps: [{name: one, streaming: {mapper: cat}, output: {path: %s}}, {name: two, streaming: {mapper: cat}}]";

    assertThat(runner.failure(job.formatted("out/one"))).contains("overlap");
    assertThat(runner.failure(job.formatted("in/one"))).contains("lies in the input");
  }

  @Test
  void theInputsOfAStepThatOnlyMapsGetPartsOfTheirOwn() throws Exception {
    runner.output(
        "input: null\nsteps: [{name: both, inputs: [{paths: [in]}, {paths: [other]}], streaming: {mapper: head -1}, reduce: {partitions: 0}}]");

    assertThat(runner.parts())
        .isEqualTo(Map.of("part-m-00-00000", "b\t2\n", "part-m-01-00000", "a\t1\n"));
  }

  private String countdown(int rounds, String counter) throws IOException {
    runner.write("start", "x\t3\n");
    return """
    input: {paths: [start]}
    steps:
      - name: down
        streaming:
          mapper: cat
          reducer: awk '{ print "round" ENVIRON["KMR_ROUND"] "\\t" $2 - 1; print "reporter:counter:t,left," $2 - 1 > "/dev/stderr" }'
          namedOutputs: true
        repeat: {rounds: %d, untilZero: %s}
    """
        .formatted(rounds, counter);
  }
}
