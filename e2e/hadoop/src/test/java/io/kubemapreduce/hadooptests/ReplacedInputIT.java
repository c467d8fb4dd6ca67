package io.kubemapreduce.hadooptests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kubemapreduce.hadooptests.jobs.GatedCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A Hadoop job reads a result while another job replaces it with files of the same names and sizes.
 */
class ReplacedInputIT {
  private static final String JOB =
      """
      apiVersion: kubemapreduce.io/v1alpha1
      kind: MapReduceJob
      metadata: {name: nightly}
      spec:
        input: {paths: [lines]}
        output: {path: result, mode: replace}
        streaming: {mapper: cat, reducer: "sed s/x/%s/"}
        reduce: {partitions: 2}
      """;

  @TempDir private Path root;
  private Side kmr;

  @BeforeEach
  void writeTheOldResult() throws Exception {
    kmr = Side.kmr(root);
    Files.write(
        kmr.directory.resolve("lines"),
        IntStream.range(0, 20).mapToObj(line -> line + "\tx").toList());
    writeResult("old");
  }

  @Test
  void aResultThatIsReplacedAfterTheListingIsRefused() throws Exception {
    assertThat(logOfFailure("listing"))
        .contains("/result was written or replaced while it was being listed");
  }

  @Test
  void aResultThatIsReplacedBeforeAMapOpensItsFileFailsTheJob() throws Exception {
    assertThat(logOfFailure("opening")).contains("/result was replaced while it was being read");
  }

  @Test
  void aResultThatWasReplacedBeforeIsRead() throws Exception {
    writeResult("new");

    startReader("never").await();

    assertThat(String.join("", kmr.files("out").values()).lines())
        .hasSize(20)
        .allMatch(line -> line.endsWith("new"));
  }

  private String logOfFailure(String moment) throws Exception {
    try (Side.Started reader = startReader(moment)) {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> Files.exists(root.resolve("waiting")) || !reader.process().isAlive());
      writeResult("new");
      Files.createFile(root.resolve("open"));

      assertThat(reader.process().waitFor(2, TimeUnit.MINUTES)).isTrue();
      assertThat(reader.process().exitValue()).as(reader.log()).isNotZero();
      assertThat(kmr.directory.resolve("out/_SUCCESS")).doesNotExist();
      return reader.log();
    }
  }

  private Side.Started startReader(String moment) throws IOException {
    String jar = Jars.pack(root.resolve("job.jar"), GatedCopy.class).toString();
    return kmr.start(
        List.of(
            "hadoop",
            "jar",
            jar,
            GatedCopy.class.getName(),
            "result",
            "out",
            root.toString(),
            moment));
  }

  private void writeResult(String word) throws Exception {
    Files.writeString(kmr.directory.resolve("job.yaml"), JOB.formatted(word));
    kmr.start(List.of("run", "job.yaml")).await();
  }
}
