package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandIT {
  private static final String JOB = "job/job.yaml";
  private static final String CAT = "streaming: {mapper: cat}";

  @TempDir private Path directory;
  private Path output;

  @BeforeEach
  void writeInput() throws IOException {
    Files.createDirectory(directory.resolve("job"));
    Files.writeString(directory.resolve("job/in.txt"), "b\na\n");
    output = directory.resolve("job/out");
  }

  @Test
  void pathsInFlagsStartAtTheWorkingDirectory() throws Exception {
    writeJob(CAT);
    Files.writeString(directory.resolve("in.txt"), "y\n");
    Files.writeString(directory.resolve("@more, too.txt"), "x\n");

    kmr("run", JOB, "--input", "in.txt", "--input", "@more*", "--output", "out").assertSucceeded();

    assertThat(directory.resolve("out/part-r-00000")).hasContent("x\ny\n");
    assertThat(output).doesNotExist();
  }

  @Test
  void theEnginesLogAppearsOnlyWhenAskedFor() throws Exception {
    writeJob(CAT);

    assertThat(kmr("run", JOB).stderr().lines())
        .isNotEmpty()
        .allMatch(line -> line.contains("maps"));
    assertThat(kmr("run", JOB, "--output", "again", "--verbose").stderr()).contains("INFO");
  }

  @Test
  void aMissingInputFailsTheJob() throws Exception {
    writeJob(CAT);

    kmr("run", JOB, "--input", "nowhere").assertEnded(1, "input", "nowhere");
    assertThat(output).doesNotExist();
  }

  @Test
  void aMissingClassFailsTheJob() throws Exception {
    writeJob("java: {class: org.example.Missing}");

    kmr("run", JOB).assertEnded(1, "class", "org.example.Missing");
    assertOnlyHistoryIsLeft();
  }

  @Test
  void aMissingJarFailsTheJob() throws Exception {
    writeJob("java: {class: org.example.Missing, jars: [gone.jar]}");

    kmr("run", JOB).assertEnded(1, "gone.jar");
  }

  @Test
  void aSecondRunSaysHowToProceedAndOverwritesNothing() throws Exception {
    writeJob(CAT);
    kmr("run", JOB).assertSucceeded();
    String success = Files.readString(output.resolve("_SUCCESS"));
    writeJob("streaming: {mapper: echo other}");

    kmr("run", JOB).assertEnded(1, "job/out", "already");

    assertThat(output.resolve("part-r-00000")).hasContent("a\nb\n");
    assertThat(output.resolve("_SUCCESS")).hasContent(success);
  }

  @Test
  void aFailingScriptIsNamedWithItsInputAndItsLastWords() throws Exception {
    writeJob("streaming: {mapper: 'echo out of $((6 * 7)) >&2; exit 3'}");

    kmr("run", JOB).assertEnded(1, "in.txt", "out of 42");
    assertOnlyHistoryIsLeft();
  }

  @Test
  void aMisspeltFieldIsABadSpec() throws Exception {
    writeJob("streaming: {maper: cat}");

    kmr("run", JOB).assertEnded(2, "job/job.yaml:6: spec.streaming.maper", "did you mean mapper?");
  }

  @Test
  void badUsageExitsWith2() throws Exception {
    writeJob(CAT);

    kmr("run", "gone.yaml").assertEnded(2, "gone.yaml", "no such file");
    kmr("run", JOB, "--input", "").assertEnded(2, "--input");
    assertThat(Stream.of(kmr(), kmr("run"), kmr("run", JOB, "--ouput", "x")))
        .allSatisfy(outcome -> assertThat(outcome.exitCode()).as(outcome.stderr()).isEqualTo(2));
  }

  @Test
  void aSignalStopsTheScriptsAndLeavesNoFiles() throws Exception {
    Path pidFile = directory.resolve("pid");
    writeJob(
        "streaming: {mapper: 'echo $$ >%1$s~; mv %1$s~ %1$s; exec sleep 600'}".formatted(pidFile));
    KmrProcess kmr = KmrProcess.start(directory, "run", JOB);
    await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(pidFile));
    ProcessHandle mapper =
        ProcessHandle.of(Long.parseLong(Files.readString(pidFile).strip())).orElseThrow();

    kmr.terminate();

    Outcome outcome = kmr.outcome();
    assertThat(outcome.exitCode()).isEqualTo(143);
    assertThat(outcome.stderr()).doesNotContain("\tat ");
    await().until(() -> !mapper.isAlive());
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
    assertOnlyHistoryIsLeft();
  }

  private void assertOnlyHistoryIsLeft() throws IOException {
    try (Stream<Path> files = Files.walk(output)) {
      assertThat(files.filter(Files::isRegularFile))
          .singleElement()
          .matches(file -> file.endsWith("history"));
    }
  }

  private void writeJob(String program) throws IOException {
    Files.writeString(
        directory.resolve(JOB),
        """
        apiVersion: kubemapreduce.io/v1alpha1
        kind: MapReduceJob
        spec:
          input: {paths: [in.txt]}
          output: {path: out}
          %s
        """
            .formatted(program));
  }

  private Outcome kmr(String... arguments) throws IOException, InterruptedException {
    return KmrProcess.run(directory, arguments);
  }
}
