/** Hands sorted partitions to the agents, and fetches them. */
@NullMarked
package io.kubemapreduce.runtime.worker.shuffle;

import org.jspecify.annotations.NullMarked;
