package io.kubemapreduce.operator.pod;

import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.runtime.model.pod.PodContract;

/**
 * A build of the product. Pods of two builds never work together.
 *
 * @param image the installation's, by name. Its ID would make an upgrade of a tag that only moved.
 * @param protocol tells apart two releases that were installed under one name
 */
public record ProductVersion(String image, int protocol) {
  /** Returns the version of this program, which runs from that image. */
  public static ProductVersion of(String image) {
    return new ProductVersion(image, PodContract.PROTOCOL);
  }

  /** Whether an operator of this version made the pod. */
  public boolean made(Pod pod) {
    return toString().equals(pod.getMetadata().getAnnotations().get(Labels.PRODUCT_VERSION));
  }

  @Override
  public String toString() {
    return image + ", protocol " + protocol;
  }
}
