package io.kubemapreduce.runtime.model.sync;

import org.jspecify.annotations.Nullable;

/**
 * A node of the cluster.
 *
 * @param zone the value of the installation's topology label
 * @param schedulable false if the node is cordoned, or has a taint that keeps ordinary pods off
 * @param hasAgent whether the node has an agent or is meant to, so that it may hold a dataset's
 *     files
 * @param agentAddress the agent's {@code host:port}, while it is ready
 */
public record NodeView(
    String name,
    @Nullable String zone,
    boolean ready,
    boolean schedulable,
    boolean hasAgent,
    @Nullable String agentAddress) {
  /** Whether its agent can be asked now. */
  public boolean serves() {
    return ready && agentAddress != null;
  }
}
