package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.quote;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The processes that a command starts, and those that it leaves behind. */
class ScriptChildrenTest {
  /** So that a task that waits for a child in vain fails before the child ends by itself. */
  private static final String SHORT_TIMEOUT = "taskTimeoutSeconds: 20\n";

  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void writeInput() throws IOException {
    jobs = new JobRunner(directory);
    jobs.write("in/a", "x\ny\n");
  }

  @Test
  void outputEndsWhenItsLastWriterClosesIt() throws Exception {
    Progress result =
        jobs.run(
            script(
                "tee >(sleep 1.5; tr xy ab; echo reporter:counter:late,lines,2 >&2; printf c)",
                "reducer: " + quote("cat; setsid sh -c 'sleep 0.2; echo z' &")));

    assertThat(jobs.parts().values()).containsExactly("a\nb\nc\nx\ny\nz\n");
    assertThat(result.counters()).containsEntry("late.lines", 2L);
  }

  @Test
  void aChildThatNeverClosesTheOutputIsNamed() throws Exception {
    assertThat(jobs.failure(script("sleep 600 & cat") + "taskTimeoutSeconds: 2"))
        .containsPattern(
            "the mapper has ended, but its output is held open by sleep \\(process \\d+")
        .contains("spec.taskTimeoutSeconds");
  }

  @Test
  void aChildThatOnlyCountsMayFinish() throws Exception {
    String counter = "END { for (i = 0; i < 1e5; i++); print \"reporter:counter:late,lines,\" NR }";

    assertThat(jobs.run(script("tee >(exec awk '" + counter + "' >&2)")).counters())
        .containsEntry("late.lines", 2L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sleep 600 >/dev/null",
        "setsid sleep 600 >/dev/null 2>&1",
        "cd /; setsid sleep 600 >/dev/null"
      })
  void aChildWithoutTheOutputIsKilledAndNotWaitedFor(String child) throws Exception {
    assertThat(jobs.output(script(start(child) + "cat") + SHORT_TIMEOUT)).isEqualTo("x\ny\n");
    assertChildEnds();
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit 3", "yes | head -100000; wait"})
  void noChildOutlivesAFailedTask(String rest) throws Exception {
    // With the aggregate, the last command is still running when its output fails the task.
    Progress result =
        jobs.run(script(start("cd /; setsid sleep 600") + rest, "aggregate: sum") + SHORT_TIMEOUT);

    assertThat(result.phase()).isEqualTo(Phase.FAILED);
    assertThat(result.message()).containsAnyOf("exited with status 3", "needs a number");
    assertChildEnds();
  }

  @Test
  void aChildsFailureCountsIfItIsWaitedFor() throws Exception {
    assertThat(jobs.failure(script("exec 3> >(cat; exit 3); tee /dev/fd/3; exec 3>&-; wait $!")))
        .contains("exited with status 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "seq 200000 | tee >(exit 3)",
        "set -e; seq 200000 | head -1; cat",
        "seq 200000 | head -1 && cat",
        "seq 200000 | head -1 >/dev/null; seq 200000 | head -1 && cat",
        "bash -eo pipefail -c 'first=$(seq 200000 | sed 1q); cat' | cut -f 1",
        "bash -eo pipefail -c 'first=$(seq 200000 | head -1); cat'"
      })
  void aBrokenPipeThatCutsWorkShortIsAFailure(String mapper) throws Exception {
    assertThat(jobs.failure(script(mapper))).contains("exited with status 141", "SIGPIPE");
  }

  @Test
  void theHintForABrokenPipeWorks() throws Exception {
    assertThat(jobs.output(script("set -e; { seq 200000 | head -1 || test $? = 141; }; cat")))
        .isEqualTo("1\nx\ny\n");
  }

  private String start(String child) {
    return "(" + child + " & echo $! > " + directory.resolve("pid") + "); ";
  }

  private void assertChildEnds() throws Exception {
    Path status = Path.of("/proc", Files.readString(directory.resolve("pid")).strip(), "stat");
    for (int i = 0; i < 200 && isRunning(status); i++) {
      Thread.sleep(50);
    }
    assertThat(isRunning(status)).isFalse();
  }

  /** An orphan stays a zombie where nothing reaps it, and ProcessHandle counts that as alive. */
  private static boolean isRunning(Path status) {
    try {
      return !Files.readString(status).contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }
}
