package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.kubemapreduce.cli.report.LocalJob;
import io.kubemapreduce.cli.report.Reuse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code describe} and {@code report}, on a cluster's job whose history a local run has left. */
class ReuseOnClusterTest {
  private static final String SPEC =
      "input: {paths: [in]}, incremental: true, output: {path: out, mode: replace}, streaming: {mapper: cat}";
  private static final String JOB =
      """
      {"apiVersion": "kubemapreduce.io/v1alpha1", "kind": "MapReduceJob",
       "metadata": {"name": "nightly", "namespace": "default", "uid": "%s"},
       "spec": {"input": {"paths": ["in"]}, "streaming": {"mapper": "cat"}, "incremental": true,
         "output": {"path": "%s", "mode": "replace"}, "storage": {%s}},
       "status": {"phase": "%s", "counters": {"MAPS_REUSED": 7},
         "maps": {"total": 9, "running": 0, "succeeded": 8, "retried": 0}}}
      """;

  @TempDir private Path directory;
  private String uid = "";
  private String phase = "Succeeded";
  private String storage = "";

  @BeforeEach
  void runTwoNights() throws Exception {
    Files.createDirectory(directory.resolve("in"));
    for (String day : List.of("monday", "tuesday")) {
      Files.writeString(directory.resolve("in").resolve(day), day + "\n");
      run(false);
    }
  }

  @Test
  void describeSaysWhyAMapRan() throws IOException {
    assertThat(describe())
        .contains(
            """
            Reuse:
              The job reused 1 of 2 maps, and so did not read 7 B of input.
                1 map ran because the input is new, or no output was kept for it. It read %s.
            """
                .formatted(directory.resolve("in/tuesday")));
    assertThat(report()).contains("reused 1 of 2 maps").doesNotContain(Reuse.FOUND_DONE);
  }

  @Test
  void describeSaysThatNothingHadChanged() throws Exception {
    run(false);

    assertThat(describe())
        .contains("no task ran. The job reused 2 of 2 maps, and so did not read 15 B");
  }

  @Test
  void aJobThatWasFoundDoneDoesNotPassForTheOneThatRan() throws Exception {
    String writer = uid;
    run(true);

    assertThat(describe()).contains(Reuse.FOUND_DONE).doesNotContain("1 of 2");
    assertThat(report()).containsOnlyOnce(Reuse.FOUND_DONE).contains("1 of 2", "Attempts by node");

    Files.delete(directory.resolve("out/_kmr").resolve(writer).resolve("history"));
    assertThat(report()).containsOnlyOnce(Reuse.FOUND_DONE).doesNotContain("Attempts by node");
  }

  @Test
  void aRunningJobHasOnlyItsCount() throws IOException {
    phase = "Mapping";

    assertThat(describe()).contains("has reused 7 maps so far");
  }

  @Test
  void describeGoesOnWithoutTheHistory() throws IOException {
    uid = "another";
    assertThat(describe()).containsSubsequence("reused 7 maps", "no longer has it", "Counters:");

    storage = "\"credentialsSecret\": \"keys\"";
    assertThat(describe()).containsSubsequence("reused 7 maps", "has no Secret keys", "Counters:");
  }

  /** Makes the run the cluster's job. */
  private void run(boolean resumes) throws Exception {
    Set<String> earlier = runs();
    LocalJob.run(directory, SPEC, resumes);
    uid = Iterables.getOnlyElement(Sets.difference(runs(), earlier));
  }

  private Set<String> runs() throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files
          .filter(file -> file.endsWith("history"))
          .map(file -> file.getParent().getFileName().toString())
          .collect(Collectors.toSet());
    }
  }

  private String describe() throws IOException {
    return FakeApiServer.execute(directory, this::answer, "describe", "nightly");
  }

  private String report() throws IOException {
    Path page = directory.resolve("report.html");
    FakeApiServer.execute(directory, this::answer, "report", "nightly", "--file", page.toString());
    return Files.readString(page);
  }

  private String answer(String path) {
    if (path.endsWith("/nightly")) {
      return JOB.formatted(uid, directory.resolve("out"), storage, phase);
    }
    return path.endsWith("/keys") ? "{\"data\": {}}" : "{\"items\": []}";
  }
}
