package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How keys are dealt to partitions. */
public enum Partitioning {
  @JsonProperty("hash")
  HASH,
  @JsonProperty("totalOrder")
  TOTAL_ORDER
}
