package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The partitions, and the reduce pods. */
public record ReduceSpec(
    @Nullable Integer partitions,
    @Nullable Integer parallelism,
    @Nullable JsonNode resources,
    @Nullable JsonNode podTemplate) {
  public int partitionsOrDefault() {
    return requireNonNullElse(partitions, 1);
  }
}
