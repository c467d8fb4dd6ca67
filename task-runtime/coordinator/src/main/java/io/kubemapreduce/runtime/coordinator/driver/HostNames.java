package io.kubemapreduce.runtime.coordinator.driver;

import com.google.common.base.Ascii;
import io.kubemapreduce.runtime.model.sync.NodeView;
import java.util.List;

/** Tells which nodes a file system such as HDFS means by its hosts. */
final class HostNames {
  private HostNames() {}

  /** A host is a node of the same name, or of the same name but for a domain. */
  public static List<String> nodesAmong(List<String> hosts, List<NodeView> nodes) {
    return nodes.stream()
        .map(NodeView::name)
        .filter(
            node ->
                hosts.stream()
                    .map(Ascii::toLowerCase)
                    .anyMatch(
                        host ->
                            host.equals(node)
                                || host.startsWith(node + ".")
                                || node.startsWith(host + ".")))
        .toList();
  }
}
