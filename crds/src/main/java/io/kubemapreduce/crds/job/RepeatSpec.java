package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A loop over some steps. */
public record RepeatSpec(
    @JsonPropertyDescription(
            "The loop's first step. Each round's result replaces its first input. The default is this step.")
        @Size(min = 1, max = 32)
        @Nullable String from,
    @JsonPropertyDescription(
            "How many rounds run. With untilZero it is the most, and the job fails if they pass first.")
        @Required
        @Min(1)
        @Max(1000)
        Integer rounds,
    @JsonPropertyDescription(
            "One of the program's counters, as GROUP.NAME. The loop ends after a round in which it is 0."
                + " The job fails if no task of the first round mentions it.")
        @Size(min = 1, max = 256)
        @Nullable String untilZero) {}
