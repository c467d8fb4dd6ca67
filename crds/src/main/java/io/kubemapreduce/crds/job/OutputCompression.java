package io.kubemapreduce.crds.job;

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
