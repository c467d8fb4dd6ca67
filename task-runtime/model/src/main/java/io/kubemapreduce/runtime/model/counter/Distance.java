package io.kubemapreduce.runtime.model.counter;

/** How far data is from the task that reads it. */
public enum Distance {
  NODE(EngineCounter.INPUT_BYTES_NODE_LOCAL, EngineCounter.SHUFFLE_BYTES_NODE_LOCAL),
  ZONE(EngineCounter.INPUT_BYTES_ZONE_LOCAL, EngineCounter.SHUFFLE_BYTES_ZONE_LOCAL),
  CROSS_ZONE(EngineCounter.INPUT_BYTES_CROSS_ZONE, EngineCounter.SHUFFLE_BYTES_CROSS_ZONE);

  private final EngineCounter inputBytes;
  private final EngineCounter shuffleBytes;

  Distance(EngineCounter inputBytes, EngineCounter shuffleBytes) {
    this.inputBytes = inputBytes;
    this.shuffleBytes = shuffleBytes;
  }

  public EngineCounter inputBytes() {
    return inputBytes;
  }

  public EngineCounter shuffleBytes() {
    return shuffleBytes;
  }
}
