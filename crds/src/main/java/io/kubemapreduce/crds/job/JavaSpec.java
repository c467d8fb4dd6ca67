package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program written against the Java API. */
public record JavaSpec(@JsonProperty("class") String className, @Nullable List<String> jars) {
  public List<String> jarsOrDefault() {
    return requireNonNullElse(jars, List.of());
  }
}
