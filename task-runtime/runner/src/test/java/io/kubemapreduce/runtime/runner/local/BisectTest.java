package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.quote;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BisectTest {
  private static final String PICKY =
      "awk '/bad/ { print \"no good\" > \"/dev/stderr\"; exit 3 } { print }'";
  private static final String ERROR =
      "exited with status 3; its standard error ended with: no good";

  @TempDir private Path directory;
  private JobRunner runner;
  private Replays replays;

  @BeforeEach
  void start() {
    runner = new JobRunner(directory);
    replays = new Replays(directory);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRecordIsShownWithItsFileAndPlace(boolean perFile) throws Exception {
    runner.write("in/a", "one\ntwo\n");
    runner.write("in/b", "six\nbad \033[2J \377\nten\n");
    runner.write("in/c", "end\n");

    assertThat(replays.bisect(script(PICKY, "perFile: " + perFile)))
        .startsWith(
            "The mapper fails on this record:\n  bad \\x1b[2J \\xff\nIt is at byte 4 of in/b.\nThe error: the mapper")
        .endsWith(ERROR);
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void aRowIsShownAsTheScriptGotItAndALongOneIsCut() throws Exception {
    runner.write("in/a.csv", "id,text\n1,fine\n2,\"bad\n" + "x".repeat(5000) + "\"\n3,bad\n");

    assertThat(
            replays.bisect(
                "input: {paths: [in], format: csv, header: true}\nreduce: {partitions: 0}\n"
                    + script(PICKY)))
        .contains(
            "\n  2\tbad\\nxxx",
            "x... (5007 bytes in all)\n",
            "of in/a.csv.",
            "fails without that record too")
        .hasSizeLessThan(1400);
  }

  @Test
  void chosenColumnsAreShownAndSkippedRecordsStaySkipped() throws Exception {
    runner.write("in/a", "{\"id\":1,\"t\":\"ok\"}\n{bad\n{\"id\":2,\"t\":\"bad\"}\n{\"id\":3}\n");
    String input =
        "input: {paths: [in], format: jsonLines, columns: [t, id], skip: {records: 1}}\n";

    assertThat(replays.bisect(input + script(PICKY)))
        .startsWith("The mapper fails on this record:\n  bad\t2\nIt is at byte 23 of in/a.");
  }

  @Test
  void aHeaderStaysAndGrepGetsAMatch() throws Exception {
    runner.write("in/a", "head\nx\n");
    runner.write("in/b", "bad head\none\ntwo\nx\nsix\nx bad\nten\n");

    assertThat(replays.bisect(script("sed 1d | " + PICKY)))
        .contains("when it follows the first one", "\n  x bad\n");
    assertThat(replays.bisect(script("grep x | " + PICKY)))
        .contains("with no input it fails too", "\n  x bad\n", ERROR);
    assertThat(replays.bisect(script("grep six")))
        .startsWith("No record can be blamed: the mapper of in/a fails even with no input");
  }

  @Test
  void whatNoRecordCausesIsNotBlamedOnOne() throws Exception {
    runner.write("in/a", "one\ntwo\nsix\ntwo\nten\n");
    Path mark = directory.resolve("mark");

    assertThat(replays.bisect(script("awk 'seen[$0]++ { exit 1 }'")))
        .contains("only on several records together", "\n  two\n", "byte 12");
    assertThat(replays.bisect(script("awk '{ exit 1 }'")))
        .contains("on every record that was tried");
    assertThat(replays.bisect(script("echo >> %s; test $(wc -l < %1$s) -gt 3".formatted(mark))))
        .contains("is flaky");
  }

  @Test
  void aRecordThatCannotBeReadIsNotTheScriptsFault() throws Exception {
    runner.write("in/a", "one\n" + "x".repeat(5000) + "\n");

    assertThat(replays.bisect("input: {paths: [in], maxRecordSize: 1Ki}\n" + script("cat")))
        .startsWith("The mapper passes on all records that can be read.")
        .contains("maxRecordSize");
  }

  @Test
  void aReducersKeyIsFoundAndItsLineIfOneFails() throws Exception {
    runner.write("in/a", "a\t1\nb\t1\nk\t1\nk\tbad\nk\tz\nm\t1\nm\t2\nz\t1\n");

    assertThat(replays.bisect(script("cat", "reducer: " + quote(PICKY))))
        .isEqualTo(
            "The reducer fails on this key:\n  k\nOf its 3 lines, it fails on this one:\n  k\tbad\nThe error: the reducer "
                + ERROR);
    // It sees that a key has too many lines only when the next one comes.
    String late =
        "awk '$1 != key { if (n > 2) exit 1; key = $1; n = 0 } { n++ } END { exit n > 2 }'";
    assertThat(replays.bisect(script("cat", "reducer: " + quote(late))))
        .startsWith("The reducer fails on this key:\n  k\nNone of its 3 lines");
  }

  @Test
  void aReducerAndTheNextStepsMapperAreToldApart() throws Exception {
    runner.write("in/a", "a\nbad\nc\n");
    String job =
        """
        maxAttempts: 1
        steps:
          - {name: first, streaming: {mapper: cat, reducer: %s}}
          - {name: second, streaming: {mapper: %s}}
        """;

    assertThat(replays.bisect(job.formatted(quote(PICKY), "grep c")))
        .startsWith("The reducer fails on this key:\n  bad\n");
    assertThat(replays.bisect(job.formatted("sed s/$/!/", quote(PICKY))))
        .startsWith(
            "The mapper fails on this record:\n  bad!\nIt is at byte 3 of first/part-r-00000.");
  }
}
