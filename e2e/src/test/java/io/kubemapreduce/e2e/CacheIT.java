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

/** A cache that holds an object gives a job nothing that S3 would not. */
@ExtendWith(TestbedExtension.class)
class CacheIT {
  /** Map pods need this node label, so they all use one cache, and wait while no node has it. */
  private static final String LABEL = "cache-test";

  private final Testbed testbed;

  CacheIT(Testbed testbed) {
    this.testbed = testbed;
  }

  @Test
  void servesNeitherAChangedObjectNorAJobWithWrongKeys() throws Exception {
    Bucket bucket = testbed.bucket("guarded");
    bucket.put("in/a", "first\n");
    bucket.put("in/b", "old\n");
    String label = "label node " + testbed.agents().get(0).getSpec().getNodeName() + " " + LABEL;
    testbed.kubectl().run(label + "=open").orFail();
    apply("fills", "minio").awaitSuccess();

    // Both jobs are planned while all is well, so only their map pods can notice the change.
    testbed.kubectl().run(label + "-").orFail();
    testbed.createKeys("default", "revoked", "minioadmin");
    AppliedJob revoked = apply("revoked", "revoked");
    AppliedJob overtaken = apply("overtaken", "minio");
    revoked.awaitStatus(status -> status.maps().total() == 2);
    overtaken.awaitStatus(status -> status.maps().total() == 2);
    testbed
        .kubectl()
        .run("patch secret revoked -p {\"stringData\":{\"AWS_SECRET_ACCESS_KEY\":\"wrong\"}}")
        .orFail();
    bucket.put("in/b", "new\n");
    testbed.kubectl().run(label + "=open").orFail();

    JobStatus refused = revoked.awaitStatus(status -> status.phase() == Phase.FAILED);
    assertThat(refused.message()).contains("refused access");
    assertThat(refused.maps().succeeded()).isZero();
    assertThat(overtaken.awaitFailure()).contains("s3://guarded/in/b was changed");

    JobStatus afresh = apply("afresh", "minio").awaitSuccess();
    assertThat(bucket.outputLines("afresh")).containsExactly("first", "new");
    assertThat(afresh.counters())
        .containsEntry("INPUT_BYTES_NODE_LOCAL", 6L)
        .containsEntry("INPUT_BYTES_S3", 4L);
  }

  private AppliedJob apply(String name, String secret) {
    return testbed.apply(
        name,
        Testbed.storageWith(secret)
            + Specs.CAT
            + """
        input: {paths: ['s3://guarded/in'], splitSize: "6", cache: true}
        map: {podTemplate: {spec: {nodeSelector: {%s: open}}}}
        reduce: {partitions: 0}
        output: {path: 's3://guarded/%s'}
        """
                .formatted(LABEL, name));
  }
}
