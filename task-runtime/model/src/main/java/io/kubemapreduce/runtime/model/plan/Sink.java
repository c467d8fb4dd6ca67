package io.kubemapreduce.runtime.model.plan;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** Where the records of a {@link Pass} go. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Sink.Shuffle.class, name = "shuffle"),
  @JsonSubTypes.Type(value = Sink.Result.class, name = "result")
})
public sealed interface Sink {
  /**
   * Sorted partitions on the node, for later stages.
   *
   * @param cutsRanges whether each of several partitions is a range of keys, so that together they
   *     are in order
   */
  record Shuffle(int partitions, boolean cutsRanges) implements Sink {
    private static final int MAX_PARTITIONS = 100_000;

    public Shuffle {
      checkArgument(
          0 <= partitions && partitions <= MAX_PARTITIONS,
          "a stage may have up to %s partitions, not %s",
          MAX_PARTITIONS,
          partitions);
    }
  }

  /**
   * A part of a step's result. It goes to the step's output, if it has one, and is kept in the
   * forms that later stages read.
   *
   * @param forLines whether a script reads it, or any task as a file
   * @param forJava whether a Java job reads it, which may be as typed keys and values
   * @param holdsFiles whether the output's files are kept with it, since only a loop's last round
   *     is published
   */
  record Result(boolean forLines, boolean forJava, boolean holdsFiles) implements Sink {
    public static final Result UNREAD = new Result(false, false, false);

    public Result withoutFiles() {
      return new Result(forLines, forJava, false);
    }
  }
}
