package io.kubemapreduce.runtime.coordinator.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.sync.NodeView;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HostNamesTest {
  private static final List<NodeView> NODES =
      Stream.of("node-1", "node-10", "node-2.zone.example")
          .map(name -> new NodeView(name, null, true, true, true, null))
          .toList();

  @Test
  void aHostIsANodeWithOrWithoutItsDomainAndInAnyCase() {
    assertThat(HostNames.nodesAmong(List.of("node-10"), NODES)).containsExactly("node-10");
    assertThat(HostNames.nodesAmong(List.of("NODE-1.zone.example", "node-1", "node-2"), NODES))
        .containsExactly("node-1", "node-2.zone.example");
  }

  @Test
  void aSharedPrefixOrAnotherDomainIsNoMatch() {
    assertThat(
            HostNames.nodesAmong(
                List.of("node", "node-100", "node-2.other.example", "localhost", ""), NODES))
        .isEmpty();
  }
}
