package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.quote;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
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
  void theMapperRunsForEachPackedFileUnlessTheJobSaysOtherwise() throws Exception {
    jobs.write("in/b", "z\n");
    jobs.write("in/empty", "");

    assertThat(jobs.run(script("wc -l")).counters()).containsEntry("MAPPER_PROCESSES", 3L);
    assertThat(jobs.parts().values()).containsExactly("0\n1\n2\n");
    jobs.deleteOutput();
    assertThat(jobs.output(script("wc -l", "perFile: false"))).isEqualTo("3\n");
  }

  @Test
  void aFailureNamesItsFile() throws Exception {
    jobs.write("in/b", "z\n");

    assertThat(jobs.failure(script("grep x"))).contains("the mapper of in/b exited with status 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"KMR_INPUT_FILE", "mapreduce_map_input_file"})
  void aMappersLibraryIsToldTheFile(String variable) throws Exception {
    jobs.write("in/b", "z\n");
    jobs.write("lib/tag.sh", "sed \"s/^/${" + variable + "##*/} /\"\n");

    assertThat(jobs.output(script(". " + directory.resolve("lib/tag.sh"))))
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

  @Test
  void theLocaleIsCUnlessAParameterSetsIt() throws Exception {
    jobs.write("in/a", utf8("École élan\n"));
    String words = script("grep -oE '\\w+'") + MAP_ONLY;

    assertThat(jobs.output(words)).isEqualTo("cole\nlan\n");
    jobs.deleteOutput();
    assertThat(jobs.output(words + "parameters: {LC_ALL: C.UTF-8}"))
        .isEqualTo(utf8("École\nélan\n"));
  }

  @Test
  void pythonReadsUtf8AndKeepsStrayBytes() throws Exception {
    jobs.write("in/a", utf8("élan") + "\u00ff\rx\n");

    assertThat(jobs.output(script("python3 -c 'print(input().upper())'")))
        .isEqualTo(utf8("ÉLAN") + "\u00ff\rX\n");
  }

  @Test
  void longLinesComeThroughWhole() throws Exception {
    String first = "a\u0001\t" + "x".repeat(3 << 20) + "\n";
    String second = "b".repeat(100_000) + "1\n";
    String third = "b".repeat(100_000) + "2\n";
    jobs.write("in/a", third + first + "c\n" + second + second);

    for (String stages :
        List.of(
            script("cat", "reducer: cat"),
            script("cat", "sort: [{field: 1}]")
                + "reduce: {partitions: 3, partitioner: totalOrder}")) {
      assertThat(jobs.run(stages).counters()).containsEntry("REDUCE_INPUT_GROUPS", 4L);
      String output = String.join("", jobs.parts().values());
      assertThat(output.equals(first + second + second + third + "c\n")).as(stages).isTrue();
      jobs.deleteOutput();
    }
  }

  @Test
  void aMapOnlyScriptSeesItsParameters() throws Exception {
    assertThat(jobs.output(script("echo $WORD $KMR_TASK") + MAP_ONLY + "parameters: {WORD: hello}"))
        .isEqualTo("hello map-00000\n");
  }

  private static String utf8(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }
}
