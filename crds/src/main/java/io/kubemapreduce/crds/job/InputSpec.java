package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job reads. */
public record InputSpec(
    @JsonPropertyDescription(
            "Files, directories and globs: s3://BUCKET/..., s3a://BUCKET/... or"
                + " node://DATASET/.... A local run takes plain paths in place of node://. Names"
                + " that start with _ or . are skipped.")
        @ValidationRule(
            value = "self.all(path, path.matches(r'" + Rules.BUCKET + "(/|$)|^node://[^/]'))",
            message =
                "must each be s3://BUCKET/..., s3a://BUCKET/... or node://DATASET/...; plain paths work only with kmr run")
        @Required
        @Size(min = 1, max = 256)
        List<@Size(min = 1, max = 2048) String> paths,
    @JsonPropertyDescription(
            "How files are cut into records. The default and only format is text: each line"
                + " is a record, keyed by its byte offset.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.FORMAT + "')",
            message = Rules.FORMAT_MESSAGE)
        @Size(max = 255)
        @Nullable String format,
    @JsonPropertyDescription(
            "How many bytes one map task reads, as a positive quantity such as 64Mi."
                + " Smaller files are packed together. Unset means the installation's size, 64Mi"
                + " by default.")
        @SchemaFrom(type = IntOrString.class)
        @Pattern(Rules.BYTE_SIZE)
        @ValidationRule(
            value = "string(self).matches(r'" + Rules.BYTE_SIZE + "')",
            message = Rules.BYTE_SIZE_MESSAGE)
        @Size(max = 32)
        @Nullable ByteSize splitSize) {
  public String formatOrDefault() {
    return requireNonNullElse(format, "text");
  }
}
