package io.kubemapreduce.runtime.model.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The finished maps, by how far from their input they ran. */
public record LocalityCounts(
    @JsonPropertyDescription("Maps that ran on a node that holds their input.") int nodeLocal,
    @JsonPropertyDescription("Maps that ran on another node in the zone of their input.")
        int zoneLocal,
    @JsonPropertyDescription("Maps that read from another zone, or from S3.") int remote) {
  public static final LocalityCounts NONE = new LocalityCounts(0, 0, 0);
}
