package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The shape of {@code resources}. A spec holds it as a tree, which deserializes whatever was
 * stored.
 */
public record Requirements(
    @JsonPropertyDescription("What the scheduler sets aside, such as {cpu: 500m, memory: 1Gi}.")
        @Size(max = 32)
        @Nullable Map<String, Quantity> requests,
    @JsonPropertyDescription("What the container may not exceed, such as {memory: 1Gi}.")
        @Size(max = 32)
        @Nullable Map<String, Quantity> limits) {}
