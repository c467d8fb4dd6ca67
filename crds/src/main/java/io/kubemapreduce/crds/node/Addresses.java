package io.kubemapreduce.crds.node;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.Optional;

/** Where a pod listens. */
public final class Addresses {
  private Addresses() {}

  /** Returns {@code host:port} in the form that a URL takes, once the pod has an address. */
  public static Optional<String> of(Pod pod, int port) {
    return Optional.ofNullable(pod.getStatus())
        .map(PodStatus::getPodIP)
        .map(ip -> (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + port);
  }
}
