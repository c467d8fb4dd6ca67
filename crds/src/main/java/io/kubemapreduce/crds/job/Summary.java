package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The status as text for printer columns, which cannot compute. They sort by these names. */
public record Summary(
    @JsonPropertyDescription("Maps done of the total, such as 7/12.") @Nullable String doneMaps,
    @JsonPropertyDescription("Reduces done of the total, such as 0/2.")
        @Nullable String doneReduces,
    @JsonPropertyDescription("The share of finished maps that were node-local, such as 92%.")
        @Nullable String nodeLocal,
    @JsonPropertyDescription("How long the job has run, or ran, such as 1m32s.")
        @Nullable String runTime,
    @JsonPropertyDescription(
            "The step that the job is at, such as least 2/5, round 3. Unset without steps.")
        @Nullable String step) {}
