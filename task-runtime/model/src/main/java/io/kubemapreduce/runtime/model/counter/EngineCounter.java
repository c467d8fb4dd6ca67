package io.kubemapreduce.runtime.model.counter;

/** The engine's own counters. Where Hadoop counts the same thing, the name is Hadoop's. */
public enum EngineCounter {
  BYTES_READ,
  INPUT_BYTES_NODE_LOCAL,
  INPUT_BYTES_ZONE_LOCAL,
  INPUT_BYTES_CROSS_ZONE,
  INPUT_BYTES_S3,
  /** How often a script's mapper was started for one file. */
  MAPPER_PROCESSES,
  /** The maps whose output an earlier run had kept. */
  MAPS_REUSED,
  MAP_INPUT_RECORDS,
  /** What {@code spec.input.skip} has let pass. */
  SKIPPED_RECORDS,
  SKIPPED_FILES,
  MAP_OUTPUT_RECORDS,
  MAP_OUTPUT_BYTES,
  COMBINE_INPUT_RECORDS,
  COMBINE_OUTPUT_RECORDS,
  SPILLED_RECORDS,
  /** How often the memory for sorting was full. */
  MEMORY_SPILLS,
  REDUCE_SHUFFLE_BYTES,
  SHUFFLE_BYTES_NODE_LOCAL,
  SHUFFLE_BYTES_ZONE_LOCAL,
  SHUFFLE_BYTES_CROSS_ZONE,
  REDUCE_INPUT_GROUPS,
  REDUCE_INPUT_RECORDS,
  REDUCE_OUTPUT_RECORDS,
  NAMED_OUTPUT_RECORDS,
  BYTES_WRITTEN;

  /**
   * Whether it counts the job's data, and so holds for work that is reused, or only a run's effort.
   */
  public boolean isOfData() {
    return switch (this) {
      case MAP_INPUT_RECORDS,
          SKIPPED_RECORDS,
          SKIPPED_FILES,
          MAP_OUTPUT_RECORDS,
          MAP_OUTPUT_BYTES,
          COMBINE_INPUT_RECORDS,
          COMBINE_OUTPUT_RECORDS,
          REDUCE_INPUT_GROUPS,
          REDUCE_INPUT_RECORDS,
          REDUCE_OUTPUT_RECORDS,
          NAMED_OUTPUT_RECORDS ->
          true;
      default -> false;
    };
  }
}
