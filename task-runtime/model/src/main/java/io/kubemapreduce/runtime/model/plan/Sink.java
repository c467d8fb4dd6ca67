package io.kubemapreduce.runtime.model.plan;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.JobId;
import java.util.List;

/** Where a stage's records go. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Sink.Shuffle.class, name = "shuffle"),
  @JsonSubTypes.Type(value = Sink.Output.class, name = "output")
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
   * Files that appear in one commit.
   *
   * @param writer whom {@code _SUCCESS} names
   * @param inputs the paths that the files must stay out of, or the job's next run would read them
   * @param allowsHiddenFiles whether the folder counts as empty in spite of them. A driver may put
   *     some there, as TeraSort does.
   */
  record Output(Location folder, JobId writer, List<Location> inputs, boolean allowsHiddenFiles)
      implements Sink {
    Output in(Location other) {
      return new Output(other, writer, inputs, allowsHiddenFiles);
    }
  }
}
