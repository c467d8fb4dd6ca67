package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far a job has come. */
@JsonClassDescription("How far the job has come. The operator writes it.")
public record JobStatus(
    @JsonPropertyDescription("The stage of the job's life. Succeeded and Failed are final.")
        @Nullable Phase phase,
    @JsonPropertyDescription("The map tasks, one for each split of the input.")
        @Nullable TaskCounts maps,
    @JsonPropertyDescription("The reduce tasks, one for each partition.")
        @Nullable TaskCounts reduces,
    @JsonPropertyDescription("The finished maps, by how far from their input they ran.")
        @Nullable LocalityCounts locality,
    @JsonPropertyDescription(
            "Counters by GROUP.NAME. Each task counts once, however often it was attempted.")
        @Nullable Map<String, Long> counters,
    @JsonPropertyDescription("What the job waits for, or why it failed.") @Nullable String message,
    @JsonPropertyDescription(
            "Complete, Failed and Suspended, as on a batch Job, and Finished for either end. For use with"
                + " kubectl wait.")
        @Nullable List<Condition> conditions,
    @JsonPropertyDescription("When the operator started or last resumed the job, in RFC 3339 form.")
        @Nullable String startTime,
    @JsonPropertyDescription("When the job succeeded or failed, in RFC 3339 form.")
        @Nullable String completionTime,
    @JsonPropertyDescription("The columns of kubectl get. Programs should read the other fields.")
        @Nullable Summary summary) {
  /** Whether the job has succeeded or failed. */
  public boolean hasEnded() {
    return phase != null && phase.hasEnded();
  }
}
