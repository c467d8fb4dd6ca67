package io.kubemapreduce.runtime.protocol;

import io.kubemapreduce.runtime.task.AttemptId;
import java.util.List;

/**
 * A reducer's question, with news of what it could not fetch.
 *
 * @param position how much of the coordinator's log of map output it has read
 * @param lost outputs that their node no longer has
 * @param unreachable nodes that did not answer
 */
public record MapOutputQuery(
    AttemptId attempt, int position, List<AttemptId> lost, List<String> unreachable) {}
