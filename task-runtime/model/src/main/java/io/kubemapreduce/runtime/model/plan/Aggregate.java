package io.kubemapreduce.runtime.model.plan;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What the engine can work out from the values of a script's key. */
public enum Aggregate {
  @JsonProperty("sum")
  SUM,
  @JsonProperty("min")
  MIN,
  @JsonProperty("max")
  MAX,
  @JsonProperty("count")
  COUNT,
  @JsonProperty("mean")
  MEAN,
  @JsonProperty("distinct")
  DISTINCT
}
