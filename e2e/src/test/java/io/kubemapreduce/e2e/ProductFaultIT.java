package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(TestbedExtension.class)
@Isolated("all jobs share the operator and the agents")
class ProductFaultIT {
  private static final String NO_SCALE_DOWN =
      "cluster-autoscaler.kubernetes.io/scale-down-disabled";

  private final Testbed testbed;

  ProductFaultIT(Testbed testbed) {
    this.testbed = testbed;
  }

  @AfterEach
  void restoreOneOperator() {
    scaleOperator(1);
    testbed.awaitProduct();
  }

  @Test
  void aJobAndItsNodesProtectionOutliveTheOperatorItsLeaderAndTheAgents() throws Exception {
    GatedJob gated = new GatedJob(testbed, "orphan", "map-00001", "map-00003", "reduce-00000");
    AppliedJob job = gated.start();
    String node = gated.awaitHeld("map-00001").getSpec().getNodeName();
    eventually()
        .untilAsserted(() -> assertThat(annotationsOf(node)).containsEntry(NO_SCALE_DOWN, "true"));

    scaleOperator(0);
    eventually().until(() -> testbed.operators().isEmpty());
    gated.release("map-00001");
    gated.awaitHeld("map-00003");

    scaleOperator(2);
    job.awaitStatus(status -> status.maps().succeeded() == 3);
    testbed.awaitProduct();
    String leader =
        testbed
            .client()
            .leases()
            .inNamespace("kube-mapreduce")
            .withName("kmr-operator")
            .require()
            .getSpec()
            .getHolderIdentity();
    testbed.kubectl().run("delete pod -n kube-mapreduce " + leader).orFail();
    gated.release("map-00003");
    gated.awaitHeld("reduce-00000");
    job.awaitStatus(status -> status.phase() == Phase.REDUCING);
    assertThat(annotationsOf(node)).containsEntry(NO_SCALE_DOWN, "true");

    testbed
        .kubectl()
        .run("delete pod -n kube-mapreduce -l app.kubernetes.io/component=agent")
        .orFail();
    gated.release("reduce-00000");

    gated.assertEndsUndisturbed();
    assertThat(gated.mapsRedone()).isEmpty();
    assertThat(job.pods()).as("one pod of each role").hasSize(3);
    eventually()
        .untilAsserted(() -> assertThat(annotationsOf(node)).doesNotContainKey(NO_SCALE_DOWN));
  }

  private void scaleOperator(int replicas) {
    testbed
        .kubectl()
        .run("scale -n kube-mapreduce deployment/kmr-operator --replicas=" + replicas)
        .orFail();
  }

  private Map<String, String> annotationsOf(String node) {
    return testbed.client().nodes().withName(node).require().getMetadata().getAnnotations();
  }
}
