package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that come after others, and the Events that tell how they went. */
@ExtendWith(TestbedExtension.class)
class PipelineIT {
  @Test
  void aJobInAnImageWithNoJavaReadsWhatAnEarlierOneWrote(Testbed testbed) throws Exception {
    Bucket bucket = testbed.bucket("pipeline");
    bucket.put("in", "b\né\n");
    AppliedJob second =
        testbed.apply(
            "second",
            Testbed.STORAGE
                + """
        after: [first]
        image: %s
        input: {paths: ['s3://pipeline/out']}
        streaming: {mapper: "! command -v java && python3 -c 'print(input().upper())' && id -u"}
        reduce: {partitions: 0}
        output: {path: 's3://pipeline/last'}
        """
                    .formatted(testbed.pythonImage()));
    second.awaitMessage("first (which does not exist yet)");
    assertThat(second.pods()).isEmpty();

    // It is deleted as soon as it has ended, which the second must not miss.
    testbed
        .kubectl()
        .apply(
            Testbed.jobYaml(
                "default",
                "first",
                Testbed.STORAGE
                    + Specs.paths("pipeline")
                    + Specs.CAT
                    + "reduce: {partitions: 0}\nttlSecondsAfterFinished: 0"))
        .orFail();

    second.awaitSuccess();
    assertThat(bucket.outputLines("last")).containsExactly("B", "65532");
    assertThat(
            testbed
                .kubectl()
                .run(
                    "logs -c task -l kubemapreduce.io/job=second,kubemapreduce.io/role=map --tail=-1")
                .orFail())
        .containsPattern("default/second .* map-\\S+ STARTED")
        .doesNotContain("[aot]");
    assertThat(events(testbed, "second")).contains("Normal Pending", "Normal Succeeded");
  }

  @Test
  void aFailureAndACircleAreReported(Testbed testbed) throws Exception {
    testbed.bucket("doomed").put("in", "line\n");
    String rest = Testbed.STORAGE + Specs.paths("doomed");
    AppliedJob heir = testbed.apply("heir", rest + Specs.CAT + "after: [doomed]");
    AppliedJob circle = testbed.apply("circle", rest + Specs.CAT + "after: [circle]");
    testbed.apply(
        "doomed", rest + "streaming: {mapper: exit 3}\nmaxAttempts: 2\nreduce: {partitions: 0}");

    assertThat(circle.awaitFailure()).contains("circle after circle");
    assertThat(heir.awaitFailure()).contains("The job doomed", "has failed");
    assertThat(heir.pods()).isEmpty();
    assertThat(events(testbed, "doomed")).contains("Warning TaskRetried", "Warning Failed");
  }

  @Test
  void aPipelineGoesOnAfterAFixAndAfterNewInput(Testbed testbed, @TempDir Path directory)
      throws Exception {
    Bucket bucket = testbed.bucket("again");
    bucket.put("in", "b\na\nb\n");
    Path script = Files.createDirectory(directory.resolve("lib")).resolve("unique.sh");
    Files.writeString(script, "sort -u\n");
    String file = writePipeline(directory, "exit 3");
    assertThat(kmr(testbed, "submit", file).output())
        .contains("again-first   succeeded", "again-second  failed");
    String marker = bucket.read("unique/_SUCCESS");

    writePipeline(directory, "tr a-z A-Z");
    Files.setLastModifiedTime(script, FileTime.fromMillis(0));
    assertThat(kmr(testbed, "submit", file, "--replace").orFail())
        .contains("again-first   found done", "again-second  succeeded")
        .doesNotContain("Uploading", "Waiting for these jobs");
    assertThat(bucket.read("unique/_SUCCESS")).isEqualTo(marker);
    assertThat(testbed.job("default", "again-first").pods("map")).isEmpty();
    assertThat(kmr(testbed, "cat", "again-first").orFail()).isEqualTo("a\nb\n");
    assertThat(kmr(testbed, "describe", file + "#again-first").orFail()).contains("Succeeded");

    bucket.put("in", "c\nb\n");
    assertThat(kmr(testbed, "submit", file, "--replace").output())
        .contains("--overwrite", "again-first   failed", "again-second  did not run");
    assertThat(kmr(testbed, "submit", file, "--replace", "--resume", "--overwrite").orFail())
        .contains("again-first   succeeded", "again-second  succeeded");
    assertThat(bucket.outputLines("upper")).containsExactly("B", "C");

    // The job was resumed, and its copy is not.
    assertThat(kmr(testbed, "rerun", file + "#again-second").orFail())
        .contains("The result is in s3://again/upper");
    assertThat(kmr(testbed, "cat", "again-second").output())
        .contains("replaced", "again-second-rerun-1");
    assertThat(kmr(testbed, "cat", "again-second-rerun-1").orFail()).isEqualTo("B\nC\n");
  }

  private static String writePipeline(Path directory, String secondMapper) throws IOException {
    String first =
        """
        input: {paths: ['s3://again/in']}
        streaming: {mapper: sh lib/unique.sh}
        files: [{name: lib, from: lib}]
        output: {path: 's3://again/unique'}
        """;
    String second =
        """
        after: [again-first]
        input: {paths: ['s3://again/unique']}
        streaming: {mapper: %s}
        output: {path: 's3://again/upper'}
        """
            .formatted(secondMapper);
    String common = Testbed.STORAGE + "reduce: {partitions: 0}\nmaxAttempts: 1\n";
    return Files.writeString(
            directory.resolve("pipeline.yaml"),
            Testbed.jobYaml("default", "again-first", common + first)
                + "---\n"
                + Testbed.jobYaml("default", "again-second", common + second))
        .toString();
  }

  private static Command.Result kmr(Testbed testbed, String... arguments) {
    return Command.kmr(testbed.environment(), List.of(arguments));
  }

  /** Returns the type and reason of an ended job's Events. */
  private static List<String> events(Testbed testbed, String job) {
    return AppliedJob.eventually()
        .until(
            () ->
                testbed
                    .client()
                    .v1()
                    .events()
                    .inNamespace("default")
                    .withField("involvedObject.name", job)
                    .list()
                    .getItems()
                    .stream()
                    .map(event -> event.getType() + " " + event.getReason())
                    .toList(),
            events -> events.contains("Normal Succeeded") || events.contains("Warning Failed"));
  }
}
