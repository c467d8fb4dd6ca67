package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** One step of the order of a script's lines. */
public record SortField(
    @JsonPropertyDescription(
            "The number of a tab-separated field, from 1. A line that lacks it has an empty one.")
        @Required
        @Min(1)
        @Max(1000)
        Integer field,
    @JsonPropertyDescription(
            "Whether to compare it as an exact decimal number, which it must then be. The default is to compare bytes.")
        @Nullable Boolean numeric,
    @JsonPropertyDescription("Whether the greatest comes first. The default is false.")
        @Nullable Boolean reverse) {}
