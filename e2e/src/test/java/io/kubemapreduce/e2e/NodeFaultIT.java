package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Outages;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.id.TaskId;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(TestbedExtension.class)
@Tag(TestbedExtension.SEVERAL_NODES)
@Isolated("it takes nodes away")
class NodeFaultIT {
  @Test
  void aJobEndsWhileTheNodeOfItsMapsItsCoordinatorAndTheOperatorIsDown(Testbed testbed)
      throws Exception {
    try (Outages outages = new Outages(testbed)) {
      outages.scheduleOnlyOn("node-3");
      testbed.client().resource(testbed.operators().get(0)).delete();
      GatedJob gated = new GatedJob(testbed, "power-cut", "map-00002", "reduce-00000");
      AppliedJob job = gated.start();
      Pod mapper = gated.awaitHeld("map-00002");
      outages.scheduleOnlyOn("node-1", "node-2");
      testbed.client().resource(mapper).delete();
      gated.awaitHeld("map-00002");
      gated.release("map-00002");
      gated.awaitHeld("reduce-00000");
      gated.awaitJournaled("map-00004");
      assertThat(job.pods("coordinator")).extracting("spec.nodeName").containsExactly("node-3");
      assertThat(testbed.operators()).extracting("spec.nodeName").containsExactly("node-3");

      outages.stop("node-3");
      gated.release("reduce-00000");

      gated.assertEndsUndisturbed();
      assertThat(gated.mapsRedone()).containsExactlyInAnyOrder("map-00000", "map-00001");
    }
  }

  @Test
  @Tag("extended")
  void podsThatComeBackAfterTheirReplacementDoNoHarm(Testbed testbed) throws Exception {
    try (Outages outages = new Outages(testbed)) {
      String node =
          testbed.operators().get(0).getSpec().getNodeName().equals("node-3") ? "node-2" : "node-3";
      outages.scheduleOnlyOn(node);
      GatedJob losesAll = new GatedJob(testbed, "cut-all", "reduce-00001");
      losesAll.start();
      losesAll.awaitHeld("reduce-00001");
      outages.scheduleOnlyOn("node-1");
      GatedJob losesMapper = new GatedJob(testbed, "cut-mapper", "map-00002");
      losesMapper.start(
          "default",
          "cut-mapper",
          """
    map:
      podTemplate:
        spec:
          tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - {weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [%s]}]}}
    """
              .formatted(node));
      assertThat(losesMapper.awaitHeld("map-00002").getSpec().getNodeName()).isEqualTo(node);

      outages.cut(node);
      losesMapper.awaitHeld("map-00002");
      AppliedJob replaced = testbed.job("default", "cut-all");
      replaced.awaitStatus(
          status ->
              replaced.pods("reduce").stream()
                  .anyMatch(pod -> "node-1".equals(pod.getSpec().getNodeName())));
      losesAll.release("reduce-00001");
      losesMapper.release("map-00002");
      outages.heal(node);

      losesAll.assertEndsUndisturbed();
      losesMapper.assertEndsUndisturbed();
    }
  }

  @Test
  @Tag("extended")
  void aLoopOutlivesAllItsPodsAndThenTheNodeOfAllItsRounds(Testbed testbed) throws Exception {
    // Each round adds the counts once more. The stage reduce4 maps the round before.
    String loop =
        """
    streaming: null
    steps:
      - {name: count, streaming: {mapper: "tr ' ' '\\\\n' | grep .", aggregate: count}}
      - name: add
        inputs: [{step: count}, {step: count}]
        streaming: {mapper: bash gate && cat, aggregate: sum}
        repeat: {rounds: 9}
    """;
    try (Outages outages = new Outages(testbed)) {
      String node =
          testbed.operators().get(0).getSpec().getNodeName().equals("node-3") ? "node-2" : "node-3";
      outages.scheduleOnlyOn(node);
      GatedJob gated = new GatedJob(testbed, "lost-rounds", "reduce4r3-00000", "reduce4r8-00000");
      AppliedJob job = gated.start("default", "lost-rounds", loop);
      gated.awaitHeld("reduce4r3-00000");
      job.pods().forEach(pod -> testbed.client().resource(pod).delete());
      gated.awaitHeld("reduce4r3-00000");
      gated.release("reduce4r3-00000");
      gated.awaitHeld("reduce4r8-00000");
      gated.awaitJournaled("reduce5r7-00001");
      // The input that never changes, and the round before.
      AppliedJob.eventually()
          .until(() -> stagesAtAgents(job), Set.of("reduce3r1", "reduce5r7")::equals);

      outages.scheduleOnlyOn("node-1");
      outages.stop(node);
      gated.release("reduce4r8-00000");
      job.awaitSuccess();

      assertThat(gated.bucket().outputLines("out"))
          .containsExactlyInAnyOrderElementsOf(
              gated.wordCounts().stream().map(count -> count + "0").toList());
      assertThat(gated.bucket().keys("out/"))
          .allMatch(key -> key.matches("out/(part-.*|_SUCCESS|_kmr/.*/history)"));
      Multiset<TaskId> finished = gated.tasksFinished();
      assertThat(
              finished.stream()
                  .filter(task -> task.stage().number() == 5 && finished.count(task) > 1)
                  .map(task -> task.stage().round()))
          .containsOnly(6, 7);
    }
  }

  private static Set<String> stagesAtAgents(AppliedJob job) {
    return job.filesAtAgents().stream()
        .filter(path -> !path.endsWith(job.uid()))
        .map(path -> path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf('-')))
        .collect(Collectors.toSet());
  }
}
