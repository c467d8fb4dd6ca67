package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a job does with a folder that holds a result already. */
public enum OutputMode {
  @JsonProperty("create")
  CREATE,
  @JsonProperty("replace")
  REPLACE
}
