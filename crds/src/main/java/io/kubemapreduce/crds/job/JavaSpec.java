package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program written against the Java API. */
public record JavaSpec(
    @JsonPropertyDescription(
            "The full name of a public class that implements io.kubemapreduce.api.Job.")
        @JsonProperty("class")
        @Required
        @Size(min = 1, max = 1024)
        String className,
    @JsonPropertyDescription(
            "The jars with the class and its libraries: s3:// URLs, or absolute paths in"
                + " the image. In a local run, any path. The jars in the image's /opt/kmr/jobs are"
                + " searched after these, and alone when this is unset.")
        @ValidationRule(
            value = "self.all(jar, jar.matches(r'" + Rules.CLUSTER_FILE + "'))",
            message = "must each be s3://BUCKET/KEY or an absolute path in the image")
        @Size(max = 256)
        @Nullable List<@Size(min = 1, max = 2048) String> jars) {
  public List<String> jarsOrDefault() {
    return requireNonNullElse(jars, List.of());
  }
}
