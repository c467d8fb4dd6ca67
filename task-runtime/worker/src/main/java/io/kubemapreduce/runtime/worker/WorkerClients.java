package io.kubemapreduce.runtime.worker;

import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.engine.shuffle.Shuffle;
import io.kubemapreduce.runtime.model.protocol.Coordination;
import io.kubemapreduce.runtime.worker.shuffle.MapOutputTracker;

/** One worker's ways to the rest of its job: HTTP from a pod, and plain calls in a local run. */
public record WorkerClients(
    Coordination coordination, Shuffle shuffle, NodeFiles nodeFiles, MapOutputTracker mapOutputs) {
  public WorkerClients(Coordination coordination, Shuffle shuffle, NodeFiles nodeFiles) {
    this(coordination, shuffle, nodeFiles, new MapOutputTracker(coordination::mapOutputs));
  }
}
