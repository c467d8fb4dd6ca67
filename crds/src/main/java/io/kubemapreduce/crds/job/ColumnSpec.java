package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A column of a job's output. */
public record ColumnSpec(
    @JsonPropertyDescription("Its name in the header, the JSON object or the schema.")
        @Required
        @Size(min = 1, max = 255)
        String name,
    @JsonPropertyDescription(
            "string (the default), long, double, boolean, date, timestamp or decimal(P,S).")
        @Pattern(Rules.COLUMN_TYPE)
        @Size(max = 32)
        @Nullable String type) {

  public String typeOrDefault() {
    return requireNonNullElse(type, "string");
  }
}
