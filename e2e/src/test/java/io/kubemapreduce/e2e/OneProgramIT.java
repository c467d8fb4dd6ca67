package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An output is one job's, and comes from one version of that job's files. */
@ExtendWith(TestbedExtension.class)
class OneProgramIT {
  @Test
  void anObjectThatIsOverwrittenFailsTheJobByName(Testbed testbed) throws Exception {
    GatedJob gated = new GatedJob(testbed, "pinned-object", "map-00001");
    gated.bucket().put("table", "old");
    AppliedJob job =
        gated.start(
            "default",
            "pinned-object",
            "{files: [{name: table, from: 's3://pinned-object/table'}]}");
    gated.awaitHeld("map-00001");
    gated.awaitJournaled("map-00000");

    gated.bucket().put("table", "new");
    testbed.client().resource(job.pods("coordinator").get(0)).delete();

    assertThat(job.awaitFailure()).contains("s3://pinned-object/table is not as it was");
  }

  @Test
  void soDoesAConfigMap(Testbed testbed) throws Exception {
    String table =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: pinned, namespace: default}, data: {table: %s}}";
    testbed.kubectl().apply(table.formatted("old")).orFail();
    GatedJob gated = new GatedJob(testbed, "pinned-config", "map-00001");
    AppliedJob job = gated.start("default", "pinned-config", "{files: [{configMap: pinned}]}");
    Pod mapper = gated.awaitHeld("map-00001");

    testbed.kubectl().apply(table.formatted("new")).orFail();
    testbed.client().resource(mapper).delete();

    assertThat(job.awaitFailure()).contains("ConfigMap pinned is not as it was");
  }

  @Test
  void catRefusesTheOutputThatALaterJobPutInItsPlace(Testbed testbed) throws Exception {
    Bucket bucket = testbed.bucket("succeeded-once");
    bucket.put("in", "line\n");
    testbed
        .apply("succeeded-once", Testbed.STORAGE + Specs.paths("succeeded-once") + Specs.CAT)
        .awaitSuccess();
    List<String> environment = new ArrayList<>(testbed.environment());
    environment.addAll(List.of("AWS_ACCESS_KEY_ID=minioadmin", "AWS_SECRET_ACCESS_KEY=minioadmin"));
    assertThat(Command.kmr(environment, List.of("cat", "succeeded-once")).orFail())
        .isEqualTo("line\n");

    bucket.delete("out/_SUCCESS");
    bucket.delete("out/part-r-00000");
    Command.kmr(
            environment,
            List.of(
                "run",
                "--input",
                "s3://succeeded-once/in",
                "--output",
                "s3://succeeded-once/out",
                "--mapper",
                "rev"))
        .orFail();

    Command.Result cat = Command.kmr(environment, List.of("cat", "succeeded-once"));
    assertThat(cat.output()).contains("now holds that of the job local/job").doesNotContain("enil");
    assertThat(cat.exitCode()).isNotZero();
  }
}
