package io.kubemapreduce.operator.pod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.NodeSelectorTermBuilder;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerAffinityTest {
  private static final NodeSelectorRequirement IS_NODE_2 =
      new NodeSelectorRequirement("metadata.name", "In", List.of("node-2"));

  private static NodeAffinity place(Affinity template, boolean pinned) {
    return WorkerAffinity.affinity(
            template, new WorkerRequest("map-0", Role.MAP, "node-2", "a", pinned), "rack")
        .getNodeAffinity();
  }

  private static NodeSelectorTerm disk(String kind) {
    return new NodeSelectorTermBuilder()
        .withMatchExpressions(new NodeSelectorRequirement("disk", "In", List.of(kind)))
        .build();
  }

  @Test
  void prefersTheNodeAboveItsZone() {
    NodeAffinity affinity = place(null, false);

    assertThat(affinity.getRequiredDuringSchedulingIgnoredDuringExecution()).isNull();
    assertThat(affinity.getPreferredDuringSchedulingIgnoredDuringExecution())
        .extracting("weight", "preference.matchFields", "preference.matchExpressions")
        .containsExactly(
            tuple(100, List.of(IS_NODE_2), List.of()),
            tuple(50, List.of(), List.of(new NodeSelectorRequirement("rack", "In", List.of("a")))));
  }

  @Test
  void aPinNarrowsEveryAlternativeOfTheTemplate() {
    Affinity template =
        new AffinityBuilder()
            .withNewNodeAffinity()
            .withRequiredDuringSchedulingIgnoredDuringExecution(
                new NodeSelector(List.of(disk("ssd"), disk("nvme"))))
            .endNodeAffinity()
            .build();

    assertThat(
            place(template, true)
                .getRequiredDuringSchedulingIgnoredDuringExecution()
                .getNodeSelectorTerms())
        .extracting("matchFields", "matchExpressions")
        .containsExactly(
            tuple(List.of(IS_NODE_2), disk("ssd").getMatchExpressions()),
            tuple(List.of(IS_NODE_2), disk("nvme").getMatchExpressions()));
  }
}
