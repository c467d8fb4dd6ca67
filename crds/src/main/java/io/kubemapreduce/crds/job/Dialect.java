package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whose rules a script job follows. */
public enum Dialect {
  @JsonProperty("unix")
  UNIX,
  @JsonProperty("hadoop")
  HADOOP
}
