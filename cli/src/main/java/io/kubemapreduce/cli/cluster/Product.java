package io.kubemapreduce.cli.cluster;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kubemapreduce.crds.pod.Installation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The installation of kube-mapreduce in a cluster. */
public final class Product {
  public static final String NAMESPACE = "kube-mapreduce";

  private Product() {}

  public static List<Pod> pods(KubernetesClient kubernetes, String component) {
    return kubernetes
        .pods()
        .inNamespace(NAMESPACE)
        .withLabel("app.kubernetes.io/component", component)
        .list()
        .getItems();
  }

  /** Returns the administrator's settings, or the defaults for a person who may not read them. */
  public static Installation settings(KubernetesClient kubernetes) throws IOException {
    return new YAMLMapper().readValue(settingsYaml(kubernetes).orElse("{}"), Installation.class);
  }

  private static Optional<String> settingsYaml(KubernetesClient kubernetes) {
    return Rights.ifPermitted(
            kubernetes.configMaps().inNamespace(NAMESPACE).withName("kmr-installation"))
        .map(map -> map.getData().get("installation.yaml"));
  }
}
