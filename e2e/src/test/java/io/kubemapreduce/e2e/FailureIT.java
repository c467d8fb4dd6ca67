package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake ends its job with a message that names it, and writes no output. */
@ExtendWith(TestbedExtension.class)
class FailureIT {
  private final Testbed testbed;

  FailureIT(Testbed testbed) {
    this.testbed = testbed;
  }

  private Bucket bucketWithInput(String name) throws Exception {
    Bucket bucket = testbed.bucket(name);
    bucket.put("in", "one line\n");
    return bucket;
  }

  private void assertFailsInOneSentence(String name, String spec, String... words) {
    assertThat(testbed.apply(name, spec).awaitFailure())
        .contains(words)
        .hasLineCount(1)
        .doesNotContain("Exception");
    testbed.kubectl().run("wait --for=condition=Failed mapreducejob/" + name).orFail();
  }

  @Test
  void missingInput() throws Exception {
    Bucket bucket = testbed.bucket("no-input");

    assertFailsInOneSentence(
        "no-input", Testbed.STORAGE + Specs.paths("no-input") + Specs.CAT, "s3://no-input/in");
    assertThat(bucket.keys("out/")).allMatch(key -> key.startsWith("out/_kmr/"));
  }

  @Test
  void missingBucket() {
    assertFailsInOneSentence(
        "no-bucket", Testbed.STORAGE + Specs.paths("absent") + Specs.CAT, "bucket", "absent");
  }

  @Test
  void missingClass() throws Exception {
    bucketWithInput("no-class");

    assertFailsInOneSentence(
        "no-class",
        Testbed.STORAGE + Specs.paths("no-class") + "java: {class: com.example.Absent}",
        "com.example.Absent");
  }

  @Test
  void wrongCredentials() throws Exception {
    bucketWithInput("wrong-keys");
    testbed.createKeys("default", "wrong-keys", "not-the-password");

    assertFailsInOneSentence(
        "wrong-keys",
        Testbed.storageWith("wrong-keys") + Specs.paths("wrong-keys") + Specs.CAT,
        "refused access to the bucket wrong-keys",
        "AWS_SECRET_ACCESS_KEY");
    assertThat(testbed.kubectl().run("get mrj,pods -o yaml").orFail())
        .doesNotContain("not-the-password");
  }

  @Test
  void outputThatExists() throws Exception {
    Bucket bucket = bucketWithInput("taken");
    bucket.put("out/part-r-00000", "precious\n");

    assertFailsInOneSentence(
        "taken", Testbed.STORAGE + Specs.paths("taken") + Specs.CAT, "s3://taken/out", "exists");
    assertThat(bucket.outputLines("out")).containsExactly("precious");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      host-path | {volumes: [{name: root, hostPath: {path: /}}]} | may not set hostPath
      misspelt  | {tolerations: [{operater: Exists}]}            | spec.tolerations[0].operater
      invalid   | {tolerations: [{operator: Sometimes}]}         | Sometimes
      """)
  void badPodTemplate(String name, String podSpec, String words) {
    String spec =
        Testbed.STORAGE
            + Specs.paths("unused")
            + Specs.CAT
            + "reduce: {podTemplate: {spec: "
            + podSpec
            + "}}";

    assertFailsInOneSentence(name, spec, words);
    assertThat(testbed.job("default", name).pods()).isEmpty();
  }

  @Test
  void aTaskThatKeepsFailing() throws Exception {
    Bucket bucket = bucketWithInput("failing");

    AppliedJob job =
        testbed.apply(
            "failing",
            Testbed.STORAGE
                + Specs.paths("failing")
                + """
        streaming: {mapper: 'echo "no such column" >&2; exit 3'}
        maxAttempts: 3
        """);
    JobStatus status = job.awaitStatus(latest -> latest.phase() == Phase.FAILED);

    assertThat(status.message()).contains("map", "s3://failing/in", "no such column");
    assertThat(status.maps().retried()).isEqualTo(2);
    assertThat(bucket.keys("out/")).allMatch(key -> key.startsWith("out/_kmr/"));
  }
}
