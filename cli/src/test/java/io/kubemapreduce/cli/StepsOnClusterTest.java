package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.model.pod.PodContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code describe} and {@code logs}, against an API server that has a job which failed in a loop.
 */
class StepsOnClusterTest {
  private static final String JOB =
      """
      {"apiVersion": "kubemapreduce.io/v1alpha1", "kind": "MapReduceJob",
       "metadata": {"name": "graph", "namespace": "default", "uid": "u"},
       "spec": {"output": {"path": "s3://b/out"}, "steps": [
         {"name": "edges", "inputs": [{"paths": ["s3://b/in"], "format": "csv", "mapper": "./edges.py"}],
          "streaming": {"aggregate": "sum"}, "output": {"path": "s3://b/edges"}},
         {"name": "offer", "streaming": {"mapper": "cat"}},
         {"name": "least", "streaming": {"mapper": "cat"}, "files": [{"name": "all", "step": "edges"}],
          "repeat": {"from": "offer", "rounds": 40, "untilZero": "labels.changed"}},
         {"name": "last", "java": {"class": "a.Last"}}]},
       "status": {"phase": "Failed", "message": "why", "steps": [
         {"name": "least", "phase": "Failed", "round": 10,
          "maps": {"total": 10, "running": 0, "succeeded": 10, "retried": 0},
          "reduces": {"total": 10, "running": 0, "succeeded": 9, "retried": 3}}]}}
      """;

  private static final String POD =
      """
      {"metadata": {"name": "%s", "namespace": "default", "creationTimestamp": "2026-01-01T00:00:00Z",
                    "labels": {"%s": "%s"}, "ownerReferences": [{"uid": "u"}]},
       "spec": {"containers": [{"name": "%s"}]}, "status": {"phase": "Succeeded"}}
      """;

  /** By pod, whose name begins with its role. */
  private static final Map<String, String> LOGS =
      Map.of(
          "coordinator-1",
          "[kmr reduce5r10-00000.1.2 FATAL]\n",
          "reduce-1",
          failure("reduce5r1-00000.1.3", "long ago")
              + failure("reduce5r10-00000.1.1", "the first try"),
          "reduce-2",
          failure("reduce5r10-00000.1.2", "the last try"));

  @TempDir private Path directory;

  @Test
  void describeShowsEachStep() throws IOException {
    assertThat(execute("describe", "graph"))
        .contains(
            """
            Steps:
              edges
                Input:      s3://b/in as csv, mapped by ./edges.py
                Aggregate:  sum
                Output:     s3://b/edges
              offer
                Input:      step edges
                Mapper:     cat
              least: Failed, round 10
                Input:      step offer
                File:       all, the result of edges
                Mapper:     cat
                Loop:       from offer, until labels.changed is 0, for at most 40 rounds
                Maps:       10 of 10 done, 0 running, 0 retried
                Reduces:    9 of 10 done, 0 running, 3 retried
              last
                Input:      step least
                Class:      a.Last
            """);
  }

  @Test
  void logsFindTheFatalAttemptAndSayItsStepAndRound() throws IOException {
    assertThat(execute("logs", "graph", "--failed"))
        .startsWith("==> reduce5r10-00000.1.2 (step least, round 10) in reduce-2\n")
        .contains("the last try", "has failed for that reason")
        .doesNotContain("long ago", "the first try");
  }

  private static String failure(String attempt, String words) {
    return "[kmr %1$s STARTED]\n%2$s\n[kmr %1$s FAILED]\n".formatted(attempt, words);
  }

  private static String answer(String path) {
    List<String> parts = Lists.reverse(Splitter.on('/').splitToList(path));
    return switch (parts.get(0)) {
      case "graph" -> JOB;
      case "log" -> LOGS.get(parts.get(1));
      case "events" -> "{\"items\": []}";
      case "pods" ->
          LOGS.keySet().stream()
              .map(StepsOnClusterTest::pod)
              .collect(Collectors.joining(",", "{\"items\": [", "]}"));
      default -> pod(parts.get(0));
    };
  }

  private static String pod(String name) {
    return POD.formatted(
        name, PodContract.ROLE_LABEL, name.replaceAll("-.*", ""), PodContract.CONTAINER);
  }

  private String execute(String... line) throws IOException {
    return FakeApiServer.execute(directory, StepsOnClusterTest::answer, line);
  }
}
