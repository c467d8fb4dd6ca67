package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each example's cluster.yaml unchanged, with the steps of {@code examples/README.md}. */
@ExtendWith(TestbedExtension.class)
@Execution(ExecutionMode.CONCURRENT)
class ExamplesIT {
  private static final Path EXAMPLES = Command.ROOT.resolve("examples");
  private static final Map<String, Map<String, Long>> COUNTERS =
      Map.of(
          "access-log", Map.of("requests.2xx", 5L, "requests.5xx", 1L, "requests.malformed", 1L));

  static List<String> examples() throws IOException {
    return filesUnder(EXAMPLES).stream()
        .filter(file -> file.endsWith("cluster.yaml"))
        .map(file -> file.getParent().getFileName().toString())
        .toList();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void givesItsExpectedOutput(String example, Testbed testbed, @TempDir Path directory)
      throws Exception {
    Bucket bucket = testbed.bucket("examples");
    for (Path file : filesUnder(EXAMPLES.resolve(example))) {
      String key = EXAMPLES.relativize(file).toString();
      // Not the output of a local run, which would make the job refuse to start.
      if (!key.startsWith(example + "/output")) {
        bucket.put(key, Files.readAllBytes(file));
      }
    }

    testbed.kubectl().run("apply -f examples/" + example + "/cluster.yaml").orFail();
    JobStatus status = testbed.job("default", example).awaitSuccess();

    Path expected = EXAMPLES.resolve(example).resolve("expected");
    List<String> parts =
        filesUnder(expected).stream().map(part -> expected.relativize(part).toString()).toList();
    String output = example + "/output/";
    assertThat(bucket.keys(output))
        .filteredOn(key -> key.contains("/part-"))
        .isNotEmpty()
        .map(key -> key.substring(output.length()))
        .containsExactlyInAnyOrderElementsOf(parts);
    DuckDb duckDb = new DuckDb(directory);
    for (String part : parts) {
      if (part.endsWith(".parquet")) {
        assertThat(duckDb.rowsOf(bucket.readBytes(output + part)))
            .isEqualTo(duckDb.rowsOf(Files.readAllBytes(expected.resolve(part))));
      } else {
        assertThat(bucket.read(output + part)).isEqualTo(Files.readString(expected.resolve(part)));
      }
    }
    assertThat(status.counters()).containsAllEntriesOf(COUNTERS.getOrDefault(example, Map.of()));
  }

  private static List<Path> filesUnder(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
