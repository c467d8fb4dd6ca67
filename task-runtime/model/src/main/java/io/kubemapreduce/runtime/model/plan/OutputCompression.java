package io.kubemapreduce.runtime.model.plan;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How part files are compressed. */
public enum OutputCompression {
  @JsonProperty("none")
  NONE,
  @JsonProperty("gzip")
  GZIP,
  @JsonProperty("zstd")
  ZSTD
}
