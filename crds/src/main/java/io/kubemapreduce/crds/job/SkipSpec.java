package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** How much of one input may be bad and passed over. */
public record SkipSpec(
    @JsonPropertyDescription(
            "How many records that cannot be parsed, or on which a Java mapper throws. The default is 0.")
        @Min(0)
        @Max(1_000_000_000)
        @Nullable Integer records,
    @JsonPropertyDescription(
            "How many damaged files, none of whose records then count. The default is 0.")
        @Min(0)
        @Max(1_000_000_000)
        @Nullable Integer files) {}
