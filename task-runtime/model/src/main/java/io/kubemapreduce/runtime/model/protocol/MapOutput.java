package io.kubemapreduce.runtime.model.protocol;

import com.google.common.hash.Hashing;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.TaskId;

/** What a finished task gave to the shuffle, and the node that has it. */
public record MapOutput(AttemptId attempt, String node, long digest) {
  /** Takes the place of the node for a round that was saved in the store. */
  public static final String STORE = "";

  /**
   * Returns this output's term in the sum that identifies a reducer's whole input. Being a sum, it
   * can be kept up to date as maps run again, with nothing stored for each map and reducer.
   */
  public long digestTerm() {
    TaskId task = attempt.task();
    return Hashing.murmur3_128()
        .newHasher()
        .putBoolean(task.isMap())
        .putInt(task.stage().number())
        .putInt(task.index())
        .putLong(digest)
        .hash()
        .asLong();
  }
}
