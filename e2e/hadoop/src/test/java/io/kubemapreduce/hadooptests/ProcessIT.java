package io.kubemapreduce.hadooptests;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.hadooptests.jobs.Hoarder;
import io.kubemapreduce.hadooptests.jobs.Quitter;
import io.kubemapreduce.hadooptests.jobs.Unclosed;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.OSInfo;

/** What follows from a driver and its tasks having one process, and must not show. */
class ProcessIT {
  private static final int LINES = 40;

  @TempDir private Path root;
  private Side kmr;
  private String jar;

  @BeforeEach
  void prepare() throws IOException {
    kmr = Side.kmr(root);
    Files.write(
        kmr.directory.resolve("lines"),
        IntStream.range(0, LINES).mapToObj(Integer::toString).toList());
    Path services =
        Jars.zip(
            root.resolve("services.jar"),
            Map.of(
                "META-INF/services/" + Driver.class.getName(),
                Files.writeString(root.resolve("driver"), Hoarder.OwnDriver.class.getName()),
                "META-INF/services/" + CompressionCodec.class.getName(),
                Files.writeString(root.resolve("codec"), Hoarder.OwnCodec.class.getName())));
    jar = Jars.pack(root.resolve("job.jar"), Hoarder.class, services).toString();
  }

  @Test
  void eachAttemptHasItsOwnClassesAndThenReleasesThem() throws Exception {
    Side.Started run =
        kmr.start(
            List.of(
                "hadoop", "jar", jar, Hoarder.class.getName(), "lines", "out", nativeLibrary()));
    String liveObjects = run.await();

    assertThat(kmr.files("out").get("part-r-00000").lines())
        .hasSize(LINES)
        .allMatch(line -> line.endsWith("\ttrue"));
    assertThat(run.log().lines().filter("a hook ran"::equals)).hasSize(LINES);
    int loaders =
        Pattern.compile("(?m)^ *\\d+: +(\\d+) .*\\.JobLoader$")
            .matcher(liveObjects)
            .results()
            .mapToInt(row -> Integer.parseInt(row.group(1)))
            .sum();
    // The driver and the job's committer have one each, and the JDK may keep each worker's first.
    assertThat(loaders).isBetween(1, 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"driver", "thread"})
  void aJobIsFinishedThoughItsDriverDoesNotWait(String where) throws Exception {
    kmr.start(List.of("hadoop", "jar", jar, Quitter.class.getName(), "lines", "out", where))
        .await();

    assertThat(kmr.files("out").get("part-m-00000")).hasLineCount(LINES);
  }

  @Test
  void aRunFailsWithItsLastJobThoughTheDriverExitsWithZero() throws Exception {
    Files.writeString(
        kmr.directory.resolve("job.yaml"),
        kmr.start(
                List.of(
                    "hadoop",
                    "--dry-run",
                    "jar",
                    jar,
                    Quitter.class.getName(),
                    "lines",
                    "out",
                    "task"))
            .await());

    try (Side.Started run = kmr.start(List.of("run", "job.yaml"))) {
      assertThat(run.process().waitFor()).isEqualTo(1);
      assertThat(run.log()).containsPattern("Job 1 \\(.*\\) failed.*it called System.exit\\(0\\)");
    }
  }

  @Test
  void aTaskThatThrowsPublishesNothingByClosingItsWriter() throws Exception {
    try (Side.Started run =
        kmr.start(List.of("hadoop", "jar", jar, Unclosed.class.getName(), "lines"))) {
      run.process().waitFor();

      assertThat(run.log().lines().filter(line -> line.startsWith("a writer")))
          .isEqualTo(Collections.nCopies(3, "a writer opened"));
    }
  }

  private String nativeLibrary() throws IOException {
    String name = System.mapLibraryName("snappyjava");
    try (InputStream in =
        OSInfo.class.getResourceAsStream(
            "native/" + OSInfo.getNativeLibFolderPathForCurrentOS() + "/" + name)) {
      Files.copy(in, root.resolve(name));
    }
    return root.resolve(name).toString();
  }
}
