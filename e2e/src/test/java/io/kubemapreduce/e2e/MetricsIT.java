package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What Prometheus would scrape while a job runs. Other tests' jobs may add to any number. */
@ExtendWith(TestbedExtension.class)
class MetricsIT {
  @Test
  void theOperatorAndAnAgentTellOfARunningJob(Testbed testbed) throws Exception {
    GatedJob gated = new GatedJob(testbed, "measured", "map-00001");
    AppliedJob job = gated.start();
    String node = gated.awaitHeld("map-00001").getSpec().getNodeName();
    job.awaitStatus(status -> status.phase() == Phase.MAPPING);
    Pod agent =
        testbed.agents().stream()
            .filter(pod -> pod.getSpec().getNodeName().equals(node))
            .findFirst()
            .orElseThrow();

    eventually()
        .untilAsserted(
            () ->
                assertThat(aboveZero(testbed, testbed.operators().get(0)))
                    .contains(
                        "kmr_leader",
                        "kmr_jobs{phase=\"mapping\"}",
                        "kmr_pods_started_total{role=\"coordinator\"}",
                        "kmr_pods_started_total{role=\"map\"}",
                        "kmr_reconcile_seconds_count",
                        "kmr_syncs_total{outcome=\"answered\"}"));
    assertThat(aboveZero(testbed, agent))
        .contains(
            "kmr_agent_map_output_bytes",
            "kmr_agent_map_output_received_bytes_total",
            "kmr_agent_disk_free_bytes");
    job.delete();
  }

  /** Scrapes the port that the pod's annotation names, and returns the series that are not 0. */
  private static List<String> aboveZero(Testbed testbed, Pod pod) {
    ObjectMeta metadata = pod.getMetadata();
    return testbed
        .kubectl()
        .run(
            "get --raw /api/v1/namespaces/kube-mapreduce/pods/%s:%s/proxy/metrics"
                .formatted(metadata.getName(), metadata.getAnnotations().get("prometheus.io/port")))
        .orFail()
        .lines()
        .filter(line -> line.startsWith("kmr_"))
        .map(line -> line.split(" "))
        .filter(sample -> Double.parseDouble(sample[1]) > 0)
        .map(sample -> sample[0])
        .toList();
  }
}
