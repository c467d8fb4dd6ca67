package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Hadoop program, as {@code hadoop jar} takes it. */
public record HadoopSpec(
    @JsonPropertyDescription(
            "The program's jar: an s3:// URL, or an absolute path in the image. In a local run, any path.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.CLUSTER_FILE + "')",
            message = "must be s3://BUCKET/KEY or an absolute path in the image")
        @Required
        @Size(min = 1, max = 2048)
        String jar,
    @JsonPropertyDescription(
            "The class whose main method runs. Unset means the one that the jar's manifest names.")
        @Size(min = 1, max = 1024)
        @Nullable String mainClass,
    @JsonPropertyDescription("The arguments of the main method, with the paths to read and write.")
        @Size(max = 1024)
        @Nullable List<@Size(max = 32_768) String> args) {
  public List<String> argsOrDefault() {
    return requireNonNullElse(args, List.of());
  }
}
