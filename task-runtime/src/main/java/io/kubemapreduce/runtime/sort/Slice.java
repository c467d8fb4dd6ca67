package io.kubemapreduce.runtime.sort;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.task.Required;
import java.io.IOException;
import java.nio.file.Path;

/**
 * What a reducer asks of each map's run: a partition or, in a {@link RangeIndex}ed run, a range of
 * keys.
 */
public record Slice(int partition, KeyRange keys) {
  /** The samples of a run that has a {@link RangeIndex}. */
  public static final Slice SAMPLES = of(RangeIndex.SAMPLES);

  public Slice {
    Required.field("keys", keys);
    checkArgument(partition >= 0, "bad partition: %s", partition);
  }

  public static Slice of(int partition) {
    return new Slice(partition, KeyRange.ALL);
  }

  public static Slice of(KeyRange keys) {
    return new Slice(RangeIndex.RECORDS, keys);
  }

  /** Returns the blocks of a run that hold this slice. */
  public Segment in(Path run) throws IOException {
    return keys.equals(KeyRange.ALL) ? RunFile.segment(run, partition) : RangeIndex.find(run, keys);
  }
}
