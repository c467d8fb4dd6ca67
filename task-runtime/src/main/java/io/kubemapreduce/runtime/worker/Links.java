package io.kubemapreduce.runtime.worker;

import io.kubemapreduce.runtime.input.NodeFiles;
import io.kubemapreduce.runtime.protocol.Coordination;
import io.kubemapreduce.runtime.shuffle.Shuffle;

/** A worker's ways to the rest of its job: HTTP from a pod, and plain calls in a local run. */
public record Links(Coordination coordination, Shuffle shuffle, NodeFiles nodeFiles) {}
