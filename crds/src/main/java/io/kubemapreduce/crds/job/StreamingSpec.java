package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A program made of shell commands. */
public record StreamingSpec(
    @JsonPropertyDescription(
            "A command that runs once for each split, under bash -o pipefail. It reads"
                + " lines, and prints lines whose key ends at the first tab.")
        @Required
        @Size(min = 1, max = 32_768)
        String mapper,
    @JsonPropertyDescription(
            "A command that shrinks sorted map output before it is sent. It may run never,"
                + " once or many times, so it must print what the mapper could have. Unset means"
                + " none.")
        @Size(min = 1, max = 32_768)
        @Nullable String combiner,
    @JsonPropertyDescription(
            "A command that runs once for each partition and reads its lines, sorted as"
                + " bytes by key and then by value. Unset means that the sorted lines are the"
                + " output.")
        @Size(min = 1, max = 32_768)
        @Nullable String reducer) {}
