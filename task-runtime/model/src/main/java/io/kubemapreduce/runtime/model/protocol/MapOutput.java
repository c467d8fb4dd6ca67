package io.kubemapreduce.runtime.model.protocol;

import com.google.common.hash.Hashing;
import io.kubemapreduce.runtime.model.id.AttemptId;

/** The output of a finished map, and the node that has it. */
public record MapOutput(AttemptId attempt, String node, long digest) {
  /**
   * Returns this output's term in the sum that identifies a reducer's whole input. Being a sum, it
   * can be kept up to date as maps run again, with nothing stored for each map and reducer.
   */
  public long inputDigestTerm() {
    return Hashing.murmur3_128()
        .newHasher()
        .putInt(attempt.task().index())
        .putLong(digest)
        .hash()
        .asLong();
  }
}
