package io.kubemapreduce.e2e.cluster;

import java.util.List;

/** Takes the sandbox's nodes out of service. Closing it brings them all back. */
public final class Outages implements AutoCloseable {
  private static final List<String> NODES = List.of("node-1", "node-2", "node-3");

  private final Testbed testbed;

  public Outages(Testbed testbed) {
    this.testbed = testbed;
  }

  /** Cordons all other nodes. */
  public void scheduleOnlyOn(String... open) {
    for (String node : NODES) {
      testbed
          .kubectl()
          .run((List.of(open).contains(node) ? "uncordon " : "cordon ") + node)
          .orFail();
    }
  }

  public void stop(String node) {
    sandbox("stop", node);
  }

  public void cut(String node) {
    sandbox("cut", node);
  }

  public void heal(String node) {
    sandbox("heal", node);
  }

  @Override
  public void close() {
    for (String node : NODES) {
      heal(node);
      sandbox("start", node);
    }
    scheduleOnlyOn(NODES.toArray(String[]::new));
    testbed.kubectl().run("wait --timeout=2m --for=condition=Ready nodes --all").orFail();
    testbed.awaitProduct();
  }

  private static void sandbox(String verb, String node) {
    Command.run("e2e/sandbox", verb, node).orFail();
  }
}
