package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What the lines of a job's last script are. */
public enum Prints {
  @JsonProperty("fields")
  FIELDS,
  @JsonProperty("json")
  JSON
}
