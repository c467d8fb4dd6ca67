package io.kubemapreduce.runtime.model.shuffle;

import static com.google.common.base.Preconditions.checkArgument;

/** What a reducer asks of each map's run: a partition or, in a total order, a range of keys. */
public record Slice(int partition, KeyRange keys) {
  /** In a total order, a run's first partition has all of its records. */
  public static final int RECORDS_PARTITION = 0;

  /** And its second has samples of their keys. */
  public static final Slice SAMPLES = of(1);

  public Slice {
    checkArgument(partition >= 0, "bad partition: %s", partition);
  }

  public static Slice of(int partition) {
    return new Slice(partition, KeyRange.ALL);
  }

  public static Slice of(KeyRange keys) {
    return new Slice(RECORDS_PARTITION, keys);
  }
}
