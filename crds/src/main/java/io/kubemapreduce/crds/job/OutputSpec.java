package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;

/** Where a job writes. */
public record OutputSpec(
    @JsonPropertyDescription(
            "The directory for the part files and _SUCCESS: s3://BUCKET/... or"
                + " s3a://BUCKET/.... A local run also takes a plain path. If it already holds"
                + " files, the job fails and leaves them untouched.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.BUCKET + "(/|$)')",
            message =
                "must be s3://BUCKET/... or s3a://BUCKET/...; a plain path works only with kmr run")
        @Required
        @Size(min = 1, max = 2048)
        String path) {}
