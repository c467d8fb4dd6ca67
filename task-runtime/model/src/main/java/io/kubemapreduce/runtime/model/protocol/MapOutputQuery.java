package io.kubemapreduce.runtime.model.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.model.id.AttemptId;
import java.util.List;

/**
 * A reducer's question, with news of what it could not fetch.
 *
 * @param position how much of the coordinator's log of map output it has read
 * @param lost outputs that their node no longer has
 * @param unreachable nodes that did not answer
 * @param awaitsNews whether it has nothing to do until the log grows
 */
public record MapOutputQuery(
    AttemptId attempt,
    int position,
    List<AttemptId> lost,
    List<String> unreachable,
    boolean awaitsNews) {
  public MapOutputQuery {
    checkArgument(position >= 0, "bad position: %s", position);
  }
}
