package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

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
