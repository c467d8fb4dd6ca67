package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What to run, on which input, and where the output goes. */
public record JobSpec(
    @Nullable StorageSpec storage,
    InputSpec input,
    @Nullable StreamingSpec streaming,
    @Nullable JavaSpec java,
    @Nullable List<FileSpec> files,
    @Nullable Map<String, String> parameters,
    @Nullable MapSpec map,
    @Nullable ReduceSpec reduce,
    OutputSpec output,
    @Nullable String image,
    @Nullable String serviceAccountName,
    @Nullable Integer maxAttempts) {
  public static final int DEFAULT_MAX_ATTEMPTS = 4;

  public StorageSpec storageOrDefault() {
    return requireNonNullElse(storage, new StorageSpec(null, null, null));
  }

  public List<FileSpec> filesOrDefault() {
    return requireNonNullElse(files, List.of());
  }

  public Map<String, String> parametersOrDefault() {
    return requireNonNullElse(parameters, Map.of());
  }

  public MapSpec mapOrDefault() {
    return requireNonNullElse(map, new MapSpec(null, null, null));
  }

  public ReduceSpec reduceOrDefault() {
    return requireNonNullElse(reduce, new ReduceSpec(null, null, null, null));
  }

  public int maxAttemptsOrDefault() {
    return requireNonNullElse(maxAttempts, DEFAULT_MAX_ATTEMPTS);
  }
}
