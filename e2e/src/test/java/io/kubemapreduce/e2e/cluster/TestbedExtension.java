package io.kubemapreduce.e2e.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Gives tests the {@link Testbed}, which starts for the first of them and stops after the last. */
public final class TestbedExtension extends TypeBasedParameterResolver<Testbed>
    implements ExecutionCondition {
  /** The tag of a test that k3s, with its one node, cannot run. */
  public static final String SEVERAL_NODES = "several-nodes";

  private static final String BACKEND =
      System.getProperty("cluster", SandboxCluster.isPossible() ? "sandbox" : "k3s");

  @Override
  public Testbed resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(Testbed.class, type -> new Testbed(startCluster()), Testbed.class);
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return BACKEND.equals("k3s") && context.getTags().contains(SEVERAL_NODES)
        ? ConditionEvaluationResult.disabled("k3s has one node")
        : ConditionEvaluationResult.enabled("the cluster has the nodes that the test needs");
  }

  private static Cluster startCluster() {
    try {
      return switch (BACKEND) {
        case "sandbox" -> SandboxCluster.start();
        case "running" -> SandboxCluster.attach();
        case "k3s" -> K3sCluster.start();
        default -> throw new IllegalArgumentException("-Dcluster must be sandbox, running or k3s");
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
