package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.MinioMetrics;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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
        input: {paths: ['node://local/logs'], splitSize: 200Ki}
        reduce:
          podTemplate: {spec: {nodeSelector: {kubernetes.io/hostname: node-1}}}
        output: {path: 's3://locality/out'}
        """);
    JobStatus status = job.awaitSuccess();

    assertThat(bucket.outputLines("out")).isEqualTo(corpus.wordCounts());
    assertThat(status.maps().total()).isGreaterThanOrEqualTo(40);
    assertNodeLocal(status);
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

  @Test
  void mapsStepOutwardFromACordonedHolder(Testbed testbed) throws Exception {
    Corpus corpus = new Corpus(7);
    testbed.onNode("node-1", "cat >/mnt/data/local/ladder", corpus.next(1 << 20));
    Bucket bucket = testbed.bucket("ladder");
    record Rung(String node, LocalityCounts locality, String counter) {}
    try {
      for (Rung rung :
          List.of(
              new Rung("node-1", new LocalityCounts(4, 0, 0), "INPUT_BYTES_NODE_LOCAL"),
              new Rung("node-2", new LocalityCounts(0, 4, 0), "INPUT_BYTES_ZONE_LOCAL"),
              new Rung("node-3", new LocalityCounts(0, 0, 4), "INPUT_BYTES_CROSS_ZONE"))) {
        AppliedJob job =
            testbed.apply(
                "ladder-" + rung.node(),
                Testbed.STORAGE
                    + Specs.WORD_COUNT
                    + """
        input: {paths: ['node://local/ladder'], splitSize: 260Ki}
        output: {path: 's3://ladder/%s'}
        """
                        .formatted(rung.node()));
        JobStatus status = job.awaitSuccess();

        assertThat(job.pods("map")).extracting("spec.nodeName").containsOnly(rung.node());
        assertThat(status.locality()).isEqualTo(rung.locality());
        assertThat(status.counters().get(rung.counter()))
            .isPositive()
            .isEqualTo(status.counters().get("BYTES_READ"));
        assertThat(bucket.outputLines(rung.node())).isEqualTo(corpus.wordCounts());
        testbed.kubectl().run("cordon " + rung.node()).orFail();
      }
    } finally {
      testbed.kubectl().run("uncordon node-1 node-2 node-3").orFail();
    }
  }

  @Test
  void aSecondJobReadsS3InputFromTheNodesCaches(Testbed testbed) throws Exception {
    Corpus corpus = new Corpus(8);
    Bucket bucket = testbed.bucket("cached");
    long inputBytes = 40 << 20;
    bucket.put("in", corpus.next((int) inputBytes));
    String spec =
        Testbed.STORAGE
            + Specs.WORD_COUNT
            + "input: {paths: ['s3://cached/in'], splitSize: 1Mi, cache: true}\n";

    long atStart = MinioMetrics.sentBytes(testbed);
    testbed
        .apply("cold", spec + spreadMaps("cold") + "output: {path: 's3://cached/cold'}")
        .awaitSuccess();
    long afterCold = MinioMetrics.sentBytes(testbed);
    JobStatus warm =
        testbed.apply("warm", spec + "output: {path: 's3://cached/warm'}").awaitSuccess();
    long served = MinioMetrics.sentBytes(testbed) - afterCold;

    System.out.printf("MinIO sent %d bytes, and then %d%n", afterCold - atStart, served);
    assertThat(afterCold - atStart).isGreaterThanOrEqualTo(inputBytes);
    assertThat(served).isLessThan(inputBytes / 20);
    assertThat(warm.counters().getOrDefault("INPUT_BYTES_S3", 0L)).isLessThan(inputBytes / 20);
    assertNodeLocal(warm);
    assertThat(bucket.outputLines("warm"))
        .isEqualTo(bucket.outputLines("cold"))
        .isEqualTo(corpus.wordCounts());
  }

  @Test
  @Tag("extended")
  void aSlowNodeTakesFewSplitsAndABackupFinishesItsLast(Testbed testbed) throws Exception {
    Bucket bucket = testbed.bucket("straggler");
    List<String> lines = IntStream.range(10, 26).mapToObj(Integer::toString).toList();
    bucket.put("in", String.join("\n", lines) + "\n");

    AppliedJob job =
        testbed.apply(
            "straggler",
            Testbed.STORAGE
                + spreadMaps("straggler")
                + """
        input: {paths: ['s3://straggler/in'], splitSize: "3"}
        streaming:
          mapper: |
            read -r line
            echo "began $line" >&2
            if [ $KMR_NODE = node-3 ]; then sleep 20; else sleep 1; fi
            echo "$line $KMR_NODE"
        reduce: {partitions: 0}
        output: {path: 's3://straggler/out'}
        """);
    JobStatus status = job.awaitSuccess();

    List<String> begunOnSlowNode =
        job.pods("map").stream()
            .filter(pod -> pod.getSpec().getNodeName().equals("node-3"))
            .flatMap(pod -> testbed.client().pods().resource(pod).getLog().lines())
            .filter(line -> line.startsWith("began "))
            .map(line -> line.substring("began ".length()))
            .toList();
    List<String> output = bucket.outputLines("out");
    System.out.printf("The slow node began %s of %s%n", begunOnSlowNode, output);
    assertThat(output).map(line -> line.substring(0, 2)).containsExactlyElementsOf(lines);
    assertThat(begunOnSlowNode).hasSizeBetween(1, 2);
    String last = begunOnSlowNode.get(begunOnSlowNode.size() - 1);
    assertThat(output).containsAnyOf(last + " node-1", last + " node-2");
    assertThat(status.maps()).isEqualTo(new TaskCounts(16, 0, 16, 0));
  }

  /** One map pod for each node. */
  private static String spreadMaps(String job) {
    return """
        map:
          parallelism: 3
          podTemplate:
            spec:
              topologySpreadConstraints:
                - maxSkew: 1
                  topologyKey: kubernetes.io/hostname
                  whenUnsatisfiable: DoNotSchedule
                  labelSelector: {matchLabels: {kubemapreduce.io/job: %s, kubemapreduce.io/role: map}}
        """
        .formatted(job);
  }

  private static void assertNodeLocal(JobStatus status) {
    System.out.println(status.locality());
    assertThat(status.locality().nodeLocal() * 100)
        .as("%s", status.locality())
        .isGreaterThanOrEqualTo(status.maps().total() * 95);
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
