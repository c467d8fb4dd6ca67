package io.kubemapreduce.runtime.runner.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs whose input or output meets the output of another, on a disk. */
class WholeOutputTest {
  private static final String COPY = JobRunner.script("cat");

  private static final String NAMED = JobRunner.script("sed 's/$/\\tx/'", "namedOutputs: true");

  private final Path directory;
  private final JobRunner jobs;

  WholeOutputTest(@TempDir Path directory) throws IOException {
    this.directory = directory;
    jobs = new JobRunner(directory);
    jobs.write("in/a", "one\ntwo\nthree\nfour\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"days", "days/*", "days/*/part-*", "days/**/part-r-00000", "days/{1,2}", "days/2"})
  void aDayWhoseJobFailedIsNotLeftOut(String path) throws Exception {
    succeed(COPY + to("days/1"));
    jobs.failure(JobRunner.script("false") + to("days/2"));

    assertThat(jobs.failure(COPY + from(path))).contains("takes in days/2, which has no _SUCCESS");

    succeed(COPY + to("days/2"));
    assertThat(jobs.output(COPY + from(path)).lines()).hasSize(path.equals("days/2") ? 4 : 8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"half", "half/*", "half/one", "half/one/part-r-00000"})
  void partsWithNoMarkerAreRefusedHoweverTheyAreNamed(String path) throws Exception {
    succeed(NAMED + to("half"));
    Files.delete(directory.resolve("half/_SUCCESS"));

    assertThat(jobs.failure(COPY + from(path))).contains("takes in half, which has no _SUCCESS");
  }

  @Test
  void anOutputThatLostAFileIsRefusedWhereThatFileWouldBeRead() throws Exception {
    succeed(NAMED + to("named"));
    Files.delete(directory.resolve("named/two/part-r-00000"));
    jobs.write("named/four/part-r-00000", "longer than it was\n");

    assertThat(jobs.failure(COPY + from("named/t*"))).contains("two/part-r-00000 has been deleted");
    assertThat(jobs.failure(COPY + from("named/four")))
        .contains("four/part-r-00000 has been changed");
    succeed(COPY + from("named/one"));
  }

  @Test
  void theUnfinishedOutputOfHadoopOrSparkIsRefusedToo() throws Exception {
    jobs.write("in/_temporary/0/part-00001", "five\n");
    assertThat(jobs.failure(COPY)).contains("takes in in, which has no _SUCCESS");

    jobs.write("in/_SUCCESS", "");
    assertThat(jobs.output(COPY).lines()).hasSize(4);
  }

  @Test
  void filesThatWereShippedBesideAnOutputMakeNoOutput() throws Exception {
    jobs.write("in/_kmr/files/mapper.py", "");

    assertThat(jobs.output(COPY).lines()).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource({
    "in, in/run1",
    "in/*, in/run1",
    "in/**/part-*, in/x/y",
    "., run1",
    "link, in/run1",
    "in, link/run1"
  })
  void anOutputThatItsInputWouldTakeInIsRefused(String input, String output) throws Exception {
    Files.createSymbolicLink(directory.resolve("link"), directory.resolve("in"));

    assertThat(jobs.failure(COPY + from(input) + to(output)))
        .contains("the next run would read it");
    assertThat(directory.resolve(output)).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"in, in/_run1", "in/a*, in/run1", "in/**/a, in/run1", "in, in-counted"})
  void anOutputThatItsInputPassesOverIsAllowed(String input, String output) throws Exception {
    jobs.failure(JobRunner.script("false") + from(input) + to(output));

    succeed(COPY + from(input) + to(output));
  }

  @Test
  void aNamedOutputThatItsInputWouldTakeInIsRefused() throws Exception {
    jobs.write("data/day/two/a", "one\n");
    succeed(NAMED + from("data/*/two") + to("data/run1"));

    jobs.write("data/day/two/b", "two\n");
    assertThat(jobs.failure(NAMED + from("data/*/two") + to("data/run2")))
        .contains("the next run would read it");
  }

  @Test
  void anOutputInsideAnotherIsRefused() throws Exception {
    succeed(COPY);

    assertThat(jobs.failure(COPY + to("out/more/deep")))
        .contains("lies in out, which is another job's output");
    assertThat(directory.resolve("out/more")).doesNotExist();
  }

  @Test
  void partsAndFoldersAreSyncedBeforeTheMarkerIs() throws Exception {
    Path events = directory.resolve("events.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      succeed(COPY + "reduce: {partitions: 2}\n");
      recording.dump(events);
    }

    assertThat(
            RecordingFile.readAllEvents(events).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(sync -> Path.of(sync.getString("path")))
                .filter(path -> path.startsWith(directory))
                .map(
                    path ->
                        directory
                            .relativize(path)
                            .toString()
                            .replaceAll("\\w{8}-[\\w-]{27}", "ID")))
        .containsSubsequence(
            "out/_kmr/ID/upload-ID",
            "out/_kmr/ID/upload-ID",
            "out",
            "out",
            "out/.partial-ID",
            "out");
  }

  private void succeed(String yaml) throws Exception {
    Progress result = jobs.run(yaml);
    assertThat(result.phase()).as(result.message()).isEqualTo(Phase.SUCCEEDED);
  }

  private static String from(String path) {
    return "input: {paths: ['" + path + "']}\n";
  }

  private static String to(String path) {
    return "output: {path: '" + path + "'}\n";
  }
}
