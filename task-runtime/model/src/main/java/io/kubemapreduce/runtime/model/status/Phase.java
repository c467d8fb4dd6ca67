package io.kubemapreduce.runtime.model.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The phases of a job's life. */
public enum Phase {
  @JsonProperty("Pending")
  PENDING,
  @JsonProperty("Planning")
  PLANNING,
  @JsonProperty("Mapping")
  MAPPING,
  @JsonProperty("Reducing")
  REDUCING,
  @JsonProperty("Succeeded")
  SUCCEEDED,
  @JsonProperty("Failed")
  FAILED,
  @JsonProperty("Suspended")
  SUSPENDED;

  public boolean hasEnded() {
    return this == SUCCEEDED || this == FAILED;
  }
}
