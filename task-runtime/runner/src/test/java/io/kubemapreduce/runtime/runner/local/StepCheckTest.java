package io.kubemapreduce.runtime.runner.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link JobCheck} on jobs with steps and loops. */
class StepCheckTest {
  private static final String MEAN =
      JobRunner.quote("awk '{ k = $1; s += $2 } END { if (NR) print k \"\\t\" s / NR }'");
  private static final String PARTIAL_SUM =
      JobRunner.quote("awk '{ s += $2 } END { print \"k\\t\" s + 0 }'");

  /** Its result rightly follows the splits. */
  private static final String PARTIAL =
      "{name: partial, streaming: {mapper: %s}, reduce: {partitions: 0}%%s}".formatted(PARTIAL_SUM);

  private static final String TOTAL = "{name: total, streaming: {mapper: cat, aggregate: sum}}";
  private static final String COPY = "{name: copy, streaming: {mapper: cat}}";

  @TempDir private Path directory;
  private final List<String> heard = new ArrayList<>();
  private JobRunner jobs;

  @BeforeEach
  void writeInput() throws IOException {
    jobs = new JobRunner(directory);
    jobs.write("in/a", "k\t0\nk\t20\nk\t10\n");
    jobs.write("in/b", "k\t25\nk\t15\n");
  }

  @Test
  void aPartialResultMayVaryUnlessItIsPublished() throws Exception {
    assertThat(check(PARTIAL.formatted(""), TOTAL)).isEmpty();
    assertThat(check(PARTIAL.formatted(", output: {path: early}"), TOTAL).orElseThrow())
        .startsWith("The output of the step partial changes.")
        .contains(
            "\"30\", \"40\" with no combiner and one split",
            "\"20\", \"25\" with",
            "It begins in that step.");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("in", "tmp");
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void theStepAtFaultIsNamedAndNotAnEarlierOneThatIsEvenedOut() throws Exception {
    String drift =
        "{name: drift, streaming: {mapper: cat, combiner: \"sed 's/$/0/'\", reducer: cat}}";

    assertThat(check(PARTIAL.formatted(""), TOTAL, drift, COPY).orElseThrow())
        .contains(
            "The output of the step copy changes.",
            "It begins in the step drift.",
            "A combiner may run");
  }

  @Test
  void aFaultInALoopIsTracedToItsStepAndRound() throws Exception {
    String late =
        "{name: late, streaming: {mapper: cat, combiner: %s, reducer: cat}, repeat: {from: copy, rounds: 4}}"
            .formatted(JobRunner.quote("if [ $KMR_ROUND = 2 ]; then sed 's/$/0/'; else cat; fi"));

    assertThat(check(COPY, late).orElseThrow())
        .contains("It begins in the step late, by round 2.")
        .doesNotContain("stopped");
  }

  @Test
  void everyInputIsSampled() throws Exception {
    jobs.write("large/lines", "k\t1\n".repeat(40_000) + "beyond the sample\n");
    String both =
        "{name: both, inputs: [{step: total}, {paths: [large]}], streaming: {mapper: %s, aggregate: sum}}"
            .formatted(JobRunner.quote("awk '/beyond/ { exit 1 } 1'"));
    String averaged =
        "{name: mean, inputs: [{step: total}, {paths: [in], mapper: %s}], streaming: {mapper: cat}}"
            .formatted(MEAN);

    assertThat(check(TOTAL, both)).isEmpty();
    assertThat(check(TOTAL, averaged).orElseThrow())
        .contains("The output of the step mean changes.", "where splits end");
  }

  @Test
  void aLoopThatIsLongOrNeverConvergesIsStoppedAndPasses() throws Exception {
    String busy = "echo reporter:counter:work,left,1 >&2; [ $KMR_ROUND -le 10 ] && cat";

    assertThat(check(loop(busy, "rounds: 1000"))).isEmpty();
    assertThat(check(loop(busy, "rounds: 1000, untilZero: work.left"), COPY)).isEmpty();
    assertThat(heard)
        .filteredOn(line -> !line.startsWith("Trying "))
        .hasSize(2)
        .containsOnly("The check stopped the loop that ends with loop after round 10.");
  }

  @Test
  void aDifferenceThatLaterRoundsEvenOutIsNoFault() throws Exception {
    String mapper =
        "echo reporter:counter:work,left,$((KMR_ROUND < 12)) >&2;"
            + " awk -v r=$KMR_ROUND '{ print \"k\\t\" (r == 1 ? NR : r < 12 ? $2 : 0) }'";

    assertThat(check(loop(mapper, "rounds: 1000, untilZero: work.left"))).isEmpty();
    assertThat(heard).contains("Trying that again, with up to 50 rounds");
  }

  @Test
  void aFaultThatOutlastsALongLoopIsReportedWithTheLoopsEarlyEnd() throws Exception {
    assertThat(check(PARTIAL.formatted(""), loop("cat", "rounds: 1000")).orElseThrow())
        .contains(
            "It begins in the step partial.",
            "stopped the loop that ends with loop after round 50.");
  }

  @Test
  void aLoopsOwnFailuresAreNotTakenForALackOfConvergence() throws Exception {
    String failsLast = "echo reporter:counter:work,left,1 >&2; [ $KMR_ROUND != 2 ] && cat";

    assertThat(check(loop(failsLast, "rounds: 2, untilZero: work.left")).orElseThrow())
        .contains("The job fails", "round 2", "status 1")
        .doesNotContain("stopped");
    assertThat(check(loop(failsLast, "rounds: 20, untilZero: work.misspelt")).orElseThrow())
        .contains("no task of the first round mentioned it");
  }

  private static String loop(String mapper, String repeat) {
    return "{name: loop, streaming: {mapper: %s}, repeat: {%s}}"
        .formatted(JobRunner.quote(mapper), repeat);
  }

  private Optional<String> check(String... steps) throws IOException, InterruptedException {
    return new JobCheck(
            JobRunner.spec("maxAttempts: 1\nsteps: [" + String.join(", ", steps) + "]"),
            jobs.settings())
        .run(heard::add);
  }
}
