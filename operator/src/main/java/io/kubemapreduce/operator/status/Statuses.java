package io.kubemapreduce.operator.status;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.crds.job.LocalityCounts;
import io.kubemapreduce.crds.job.Phase;
import io.kubemapreduce.crds.job.TaskCounts;
import io.kubemapreduce.crds.sync.Progress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts between a job's progress and its status. */
public final class Statuses {
  private Statuses() {}

  /** Returns the progress that a status records. */
  public static Progress progressOf(@Nullable JobStatus status) {
    if (status == null) {
      return Progress.of(Phase.PENDING, "");
    }
    return new Progress(
        requireNonNullElse(status.phase(), Phase.PENDING),
        requireNonNullElse(status.maps(), TaskCounts.NONE),
        requireNonNullElse(status.reduces(), TaskCounts.NONE),
        requireNonNullElse(status.locality(), LocalityCounts.NONE),
        requireNonNullElse(status.counters(), Map.of()),
        requireNonNullElse(status.message(), ""));
  }

  /** Returns the status that follows {@code previous}. That of an ended job never changes. */
  public static JobStatus next(@Nullable JobStatus previous, Progress progress, Instant now) {
    if (previous != null && previous.hasEnded()) {
      return previous;
    }
    Instant time = now.truncatedTo(ChronoUnit.SECONDS);
    Instant start =
        Optional.ofNullable(previous).map(JobStatus::startTime).map(Instant::parse).orElse(time);
    boolean ended = progress.phase().hasEnded();
    return new JobStatus(
        progress.phase(),
        progress.maps(),
        progress.reduces(),
        progress.locality(),
        progress.counters(),
        progress.message(),
        ended ? finalConditions(progress, time) : List.of(),
        start.toString(),
        ended ? time.toString() : null,
        Summaries.of(progress, Duration.between(start, time)));
  }

  /** As on a batch Job, a condition appears only when it becomes true. */
  private static List<Condition> finalConditions(Progress outcome, Instant time) {
    boolean succeeded = outcome.phase() == Phase.SUCCEEDED;
    return Stream.of(succeeded ? "Complete" : "Failed", "Finished")
        .map(
            type ->
                new ConditionBuilder()
                    .withType(type)
                    .withStatus("True")
                    .withReason(succeeded ? "Succeeded" : "Failed")
                    .withMessage(outcome.message())
                    .withLastTransitionTime(time.toString())
                    .build())
        .toList();
  }
}
