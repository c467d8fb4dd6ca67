package io.kubemapreduce.crds.node;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kubemapreduce.runtime.model.failure.Causes;

/** Puts failures to reach the API server into words. */
public final class ApiErrors {
  private ApiErrors() {}

  /**
   * As {@link Causes#describe}. Of a failed connection, Kubernetes' client itself says only that an
   * error has occurred.
   */
  public static String describe(Throwable failure) {
    return failure instanceof KubernetesClientException unanswered
            && unanswered.getStatus() == null
            && failure.getCause() != null
        ? describe(failure.getCause())
        : Causes.describe(failure);
  }
}
