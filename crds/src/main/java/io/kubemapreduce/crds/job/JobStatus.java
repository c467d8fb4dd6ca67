package io.kubemapreduce.crds.job;

import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far a job has come. */
public record JobStatus(
    @Nullable Phase phase,
    @Nullable TaskCounts maps,
    @Nullable TaskCounts reduces,
    @Nullable LocalityCounts locality,
    @Nullable Map<String, Long> counters,
    @Nullable String message,
    @Nullable List<Condition> conditions) {
  /** Whether the job has succeeded or failed. */
  public boolean hasEnded() {
    return phase != null && phase.hasEnded();
  }
}
