package io.kubemapreduce.operator.observe;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.kubemapreduce.crds.sync.NodeView;
import io.kubemapreduce.crds.sync.NodeViews;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeViewsTest {
  private static Node node(String name, String spec) {
    return new KubernetesSerialization()
        .unmarshal(
            """
            metadata: {name: %s, labels: {rack: r1}}
            spec: {%s}
            status: {conditions: [{type: Ready, status: 'True'}]}
            """
                .formatted(name, spec),
            Node.class);
  }

  private static Pod agent(String node, String ready) {
    return new KubernetesSerialization()
        .unmarshal(
            """
            metadata: {name: agent}
            spec: {nodeName: %s}
            status: {podIP: 10.0.0.9, conditions: [{type: Ready, status: '%s'}]}
            """
                .formatted(node, ready),
            Pod.class);
  }

  @Test
  void joinsEachNodeWithItsAgent() {
    List<Node> nodes =
        List.of(
            node("c", "taints: [{key: gpu, effect: NoSchedule}]"),
            node("b", "unschedulable: true"),
            node("a", "taints: [{key: spot, effect: PreferNoSchedule}]"));

    assertThat(NodeViews.of(nodes, List.of(agent("a", "True"), agent("b", "False")), "rack"))
        .containsExactly(
            new NodeView("a", "r1", true, true, true, "10.0.0.9:7071"),
            new NodeView("b", "r1", true, false, true, null),
            new NodeView("c", "r1", true, false, false, null));
  }
}
