package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job reads. */
public record InputSpec(List<String> paths, @Nullable String format, @Nullable ByteSize splitSize) {
  public String formatOrDefault() {
    return requireNonNullElse(format, "text");
  }
}
