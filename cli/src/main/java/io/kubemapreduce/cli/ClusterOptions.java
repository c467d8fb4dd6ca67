package io.kubemapreduce.cli;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose a cluster and a namespace, as kubectl's do. */
final class ClusterOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig to use in place of $KUBECONFIG or ~/.kube/config.")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "The kubeconfig's context to use.")
  private @Nullable String context;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The namespace to act in.")
  private @Nullable String namespace;

  KubernetesClient connect() {
    if (kubeconfig != null) {
      System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig.toString());
    }
    Config config = Config.autoConfigure(context);
    String found = config.getCurrentContext() == null ? null : config.getCurrentContext().getName();
    if (context != null && !context.equals(found)) {
      throw new Refusal("The kubeconfig has no context " + context + ".");
    }
    if (found == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
      throw new Refusal("No cluster is chosen; set KUBECONFIG, or give --kubeconfig or --context.");
    }
    config.setNamespace(
        requireNonNullElse(namespace, requireNonNullElse(config.getNamespace(), "default")));
    config.setRequestRetryBackoffLimit(0);
    return new KubernetesClientBuilder().withConfig(config).build();
  }
}
