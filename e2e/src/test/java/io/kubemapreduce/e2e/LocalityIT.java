package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.crds.job.LocalityCounts;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(TestbedExtension.class)
@Tag(TestbedExtension.SEVERAL_NODES)
@Isolated("a worker that starts late on a crowded machine rightly loses its splits to another node")
class LocalityIT {
  private static final Map<String, String> ZONES_OF_HOLDERS = Map.of("node-2", "a", "node-3", "b");

  @Test
  void mapsRunWhereTheDataIs(Testbed testbed) throws Exception {
    Corpus corpus = new Corpus(2);
    for (String node : ZONES_OF_HOLDERS.keySet()) {
      testbed.onNode(
          node,
          "mkdir -p /mnt/data/local/logs && cat >/mnt/data/local/logs/today",
          corpus.next(4 << 20));
    }
    Bucket bucket = testbed.bucket("locality");

    AppliedJob job =
        testbed.apply(
            "locality",
            Testbed.STORAGE
                + Specs.WORD_COUNT
                + """
        input: {paths: ['node://local/logs'], splitSize: 1Mi}
        reduce:
          podTemplate: {spec: {nodeSelector: {kubernetes.io/hostname: node-1}}}
        output: {path: 's3://locality/out'}
        """);
    JobStatus status = job.awaitSuccess();

    assertThat(bucket.outputLines("out")).isEqualTo(corpus.wordCounts());
    assertThat(status.maps().total()).isGreaterThanOrEqualTo(8);
    assertThat(status.locality()).isEqualTo(new LocalityCounts(status.maps().total(), 0, 0));
    assertThat(job.pods("map"))
        .allSatisfy(LocalityIT::prefersItsNodeAndZone)
        .extracting("spec.nodeName")
        .containsOnly("node-2", "node-3");
    assertThat(job.pods("reduce")).extracting("spec.nodeName").containsOnly("node-1");
    assertThat(ZONES_OF_HOLDERS.keySet())
        .allSatisfy(
            node ->
                assertThat(testbed.agentLog(node))
                    .containsPattern("Served partition 0 .* to default/locality"));
  }

  private static void prefersItsNodeAndZone(Pod pod) {
    String node = pod.getSpec().getNodeName();
    assertThat(
            pod.getSpec()
                .getAffinity()
                .getNodeAffinity()
                .getPreferredDuringSchedulingIgnoredDuringExecution())
        .extracting("weight", "preference.matchFields", "preference.matchExpressions")
        .containsExactly(
            tuple(100, is("metadata.name", node), List.of()),
            tuple(50, List.of(), is("topology.kubernetes.io/zone", ZONES_OF_HOLDERS.get(node))));
  }

  private static List<NodeSelectorRequirement> is(String key, String value) {
    return List.of(new NodeSelectorRequirement(key, "In", List.of(value)));
  }
}
