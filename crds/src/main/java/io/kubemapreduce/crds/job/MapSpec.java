package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The map pods. */
public record MapSpec(
    @Nullable Integer parallelism, @Nullable JsonNode resources, @Nullable JsonNode podTemplate) {}
