package io.kubemapreduce.runtime.task;

/** How far data is from the task that reads it. */
public enum Distance {
  NODE(Tally.INPUT_BYTES_NODE_LOCAL, Tally.SHUFFLE_BYTES_NODE_LOCAL),
  ZONE(Tally.INPUT_BYTES_ZONE_LOCAL, Tally.SHUFFLE_BYTES_ZONE_LOCAL),
  CROSS_ZONE(Tally.INPUT_BYTES_CROSS_ZONE, Tally.SHUFFLE_BYTES_CROSS_ZONE);

  private final Tally inputBytes;
  private final Tally shuffleBytes;

  Distance(Tally inputBytes, Tally shuffleBytes) {
    this.inputBytes = inputBytes;
    this.shuffleBytes = shuffleBytes;
  }

  public Tally inputBytes() {
    return inputBytes;
  }

  public Tally shuffleBytes() {
    return shuffleBytes;
  }
}
