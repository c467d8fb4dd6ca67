package io.kubemapreduce.runtime.worker.shuffle;

import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.sync.NodeView;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Where the agents are. An address changes when its agent restarts, so failures refresh it. */
public final class NodeDirectory {
  private final String ownNode;
  private final Operation<List<NodeView>> source;
  private Map<String, NodeView> nodes = Map.of();

  public NodeDirectory(String ownNode, Operation<List<NodeView>> source) {
    this.ownNode = ownNode;
    this.source = source;
  }

  String ownNode() {
    return ownNode;
  }

  String agentOf(String node) throws IOException {
    return find(node)
        .map(NodeView::agentAddress)
        .orElseThrow(() -> new IOException("it is not running"));
  }

  Distance distanceTo(String node) throws IOException {
    if (node.equals(ownNode)) {
      return Distance.NODE;
    }
    Optional<String> zone = find(node).map(NodeView::zone);
    return zone.isPresent() && zone.equals(find(ownNode).map(NodeView::zone))
        ? Distance.ZONE
        : Distance.CROSS_ZONE;
  }

  synchronized void forget() {
    nodes = Map.of();
  }

  private synchronized Optional<NodeView> find(String node) throws IOException {
    if (!nodes.containsKey(node)) {
      nodes = source.run().stream().collect(Collectors.toMap(NodeView::name, view -> view));
    }
    return Optional.ofNullable(nodes.get(node));
  }
}
