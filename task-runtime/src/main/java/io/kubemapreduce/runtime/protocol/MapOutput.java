package io.kubemapreduce.runtime.protocol;

import io.kubemapreduce.runtime.sort.Bytes;
import io.kubemapreduce.runtime.task.AttemptId;

/** The output of a finished map, and the node that has it. */
public record MapOutput(AttemptId attempt, String node, long digest) {
  /**
   * Returns this output's term in the sum that identifies a reducer's whole input. Being a sum, it
   * can be kept up to date as maps run again, with nothing stored for each map and reducer.
   */
  public long inputDigestTerm() {
    return Bytes.mix(Bytes.mix(attempt.task().index() + 1L) ^ digest);
  }
}
