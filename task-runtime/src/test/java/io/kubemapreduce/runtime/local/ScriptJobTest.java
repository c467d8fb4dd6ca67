package io.kubemapreduce.runtime.local;

import static io.kubemapreduce.runtime.local.JobRunner.quote;
import static io.kubemapreduce.runtime.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.sync.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptJobTest {
  private static final String MAP_ONLY = "reduce: {partitions: 0}\n";

  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void writeInput() throws IOException {
    jobs = new JobRunner(directory);
    jobs.write("in/a", "x\ny\n");
  }

  @Test
  void countersComeThroughStandardError() throws Exception {
    Progress result =
        jobs.run(
            script(
                "sed 's/.*/reporter:counter:my lines,seen,2/' >&2",
                "reducer: " + quote("printf 'reporter:counter:my lines,seen,-1' >&2")));

    assertThat(result.counters()).containsEntry("my lines.seen", 3L);
  }

  @Test
  void perFileRunsTheMapperForEachPackedFile() throws Exception {
    jobs.write("in/b", "z\n");

    assertThat(jobs.output(script("wc -l"))).isEqualTo("3\n");
    jobs.deleteOutput();
    assertThat(jobs.output(script("wc -l", "perFile: true"))).isEqualTo("1\n2\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"KMR_INPUT_FILE", "mapreduce_map_input_file"})
  void aScriptThatAsksForItsFileIsToldIt(String variable) throws Exception {
    jobs.write("in/b", "z\n");
    jobs.write("tag.sh", "#!/bin/sh\nsed \"s/^/${" + variable + "##*/} /\"\n");

    assertThat(jobs.output(script("tag.sh") + "files: [{name: tag.sh, from: tag.sh}]"))
        .isEqualTo("a x\na y\nb z\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#!/bin/sh\ntr x z\n",
        "#!/bin/sh\r\ntr x z | cat\r\n",
        "\u00ef\u00bb\u00bf#!/bin/sh\r\ntr x z\r\n",
        "tr x z\r\n"
      })
  void aScriptRunsHoweverItWasSaved(String content) throws Exception {
    jobs.write("map.sh", content);

    assertThat(jobs.output(script("./map.sh") + "files: [{name: map.sh, from: map.sh}]"))
        .isEqualTo("y\nz\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 1_000_000})
  void aScriptMayStopReadingEarly(int count) throws Exception {
    jobs.write("in/a", "first\n" + "later\n".repeat(count));

    for (String stages :
        List.of(script("head -1"), script("cat | head -1"), script("cat", "reducer: head -1"))) {
      assertThat(jobs.run(stages).counters()).containsEntry("MAP_INPUT_RECORDS", count + 1L);
      assertThat(jobs.parts().values()).containsExactly("first\n");
      jobs.deleteOutput();
    }
  }

  @Test
  void floodsBeforeAnyInputIsReadDoNotBlock() throws Exception {
    jobs.write("in/a", "line\n".repeat(100_000));

    assertThat(
            jobs.output(
                script(
                    "yes reporter:status:busy | head -100000 >&2; yes early | head -100000; cat",
                    "aggregate: count")))
        .isEqualTo("early\t100000\nline\t100000\n");
  }

  @Test
  void aFailureInsideAPipelineFailsTheTask() throws Exception {
    assertThat(jobs.failure(script("cat | { echo broken >&2; exit 3; } | cat")))
        .endsWith("the mapper exited with status 3; its standard error ended with: broken");
  }

  @Test
  void aLaterBrokenPipeDoesNotHideAFailure() throws Exception {
    assertThat(jobs.failure(script("{ seq 200000; exit 3; } | sort | head -1")))
        .contains("exited with status 3");
  }

  @Test
  void theHintForGrepWorks() throws Exception {
    String allowed = "{ grep PATTERN || test $? = 1; }";

    assertThat(jobs.failure(script("grep PATTERN | cat"))).endsWith(allowed);
    assertThat(jobs.output(script(allowed + " | cat"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cat", "exit 3", "yes | head -100000; wait"})
  void noChildOutlivesItsTask(String rest) throws Exception {
    // With the aggregate, the last command is still running when its output fails the task.
    Path pid = directory.resolve("pid");
    jobs.run(
        script(
            "(setsid sleep 600 & echo $! > " + pid + "); sleep 600 & " + rest,
            rest.equals("cat") ? "" : "aggregate: sum"));

    Path status = Path.of("/proc", Files.readString(pid).strip(), "stat");
    for (int i = 0; i < 200 && isRunning(status); i++) {
      Thread.sleep(50);
    }
    assertThat(isRunning(status)).isFalse();
  }

  @Test
  void aMapOnlyScriptSeesItsParameters() throws Exception {
    assertThat(jobs.output(script("echo $WORD $KMR_TASK") + MAP_ONLY + "parameters: {WORD: hello}"))
        .isEqualTo("hello map-00000\n");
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
