package io.kubemapreduce.operator.sync;

import io.kubemapreduce.runtime.model.sync.ImageVersions;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.WorkerView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a coordinator should know: a {@link SyncRequest} without its place in the conversation.
 *
 * @param isDraining whether the job's workers have stopped, and the operator wants to hear how far
 *     they had come
 */
public record SyncState(
    List<NodeView> nodes,
    List<WorkerView> workers,
    @Nullable Integer mapParallelism,
    @Nullable Integer reduceParallelism,
    boolean abort,
    boolean isDraining,
    @Nullable ImageVersions images) {

  SyncState aborting() {
    return new SyncState(
        nodes, workers, mapParallelism, reduceParallelism, true, isDraining, images);
  }

  SyncRequest toRequest(long sequence, long knownRevision) {
    return new SyncRequest(
        sequence, knownRevision, nodes, workers, mapParallelism, reduceParallelism, abort, images);
  }
}
