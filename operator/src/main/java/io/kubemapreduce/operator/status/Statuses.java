package io.kubemapreduce.operator.status;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.kubemapreduce.crds.job.JobDefaults;
import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.job.Phase;
import io.kubemapreduce.crds.json.Json;
import io.kubemapreduce.crds.sync.Progress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts between a job's progress and its status. */
public final class Statuses {
  public static final String DEADLINE_EXCEEDED =
      "The job ran longer than spec.activeDeadlineSeconds allows.";
  private static final String SUSPENDED = "Suspended";

  private Statuses() {}

  /** Returns the progress of a job, which may have no status yet. */
  public static Progress progressOf(@Nullable JobStatus status) {
    return status == null ? Progress.of(Phase.PENDING, "") : Progress.of(status);
  }

  /** Returns the status of a job that the operator sees for the first time. */
  public static JobStatus first(MapReduceJob job, JobDefaults defaults, Instant now) {
    JobStatus pending = next(null, progressOf(null), job.waitingFor(), now);
    return defaults.equals(JobDefaults.NONE) ? pending : Json.with(pending, "defaults", defaults);
  }

  /**
   * Returns the status that follows {@code previous}. That of an ended job never changes, nor does
   * that of an idle one merely because time passes.
   */
  public static JobStatus next(
      @Nullable JobStatus previous, Progress progress, List<String> waitingFor, Instant now) {
    List<String> stillAwaited =
        waitingFor.isEmpty() || progress.phase().hasEnded() ? null : waitingFor;
    boolean isIdle = progress.maps().running() + progress.reduces().running() == 0;
    if (previous != null
        && (previous.hasEnded()
            || (isIdle
                && progressOf(previous).equals(progress)
                && Objects.equals(previous.waitingFor(), stillAwaited)))) {
      return previous;
    }
    Instant time = now.truncatedTo(ChronoUnit.SECONDS);
    boolean isSuspended = progress.phase() == Phase.SUSPENDED;
    Instant start =
        Optional.ofNullable(previous)
            .map(JobStatus::startTime)
            .map(Instant::parse)
            .filter(any -> !isSuspended)
            .orElse(time);
    boolean ended = progress.phase().hasEnded();
    List<Condition> conditions = new ArrayList<>();
    suspension(previous, isSuspended, time).ifPresent(conditions::add);
    if (ended) {
      conditions.addAll(finalConditions(progress, time));
    }
    return new JobStatus(
        progress.phase(),
        progress.maps(),
        progress.reduces(),
        progress.locality(),
        progress.counters(),
        progress.message(),
        stillAwaited,
        previous == null ? null : previous.defaults(),
        conditions,
        isSuspended || stillAwaited != null ? null : start.toString(),
        ended ? time.toString() : null,
        Summaries.of(progress, Duration.between(start, time)));
  }

  /** As on a batch Job, it appears with the first suspension and then stays. */
  private static Optional<Condition> suspension(
      @Nullable JobStatus previous, boolean isSuspended, Instant time) {
    Optional<Condition> earlier =
        Optional.ofNullable(previous).map(JobStatus::conditions).stream()
            .flatMap(List::stream)
            .filter(condition -> condition.getType().equals(SUSPENDED))
            .findFirst();
    boolean wasSuspended =
        earlier.filter(condition -> condition.getStatus().equals("True")).isPresent();
    if (wasSuspended == isSuspended) {
      return earlier;
    }
    return Optional.of(
        condition(SUSPENDED, isSuspended, isSuspended ? "JobSuspended" : "JobResumed", "", time));
  }

  /** As on a batch Job, these appear only when they become true. */
  private static List<Condition> finalConditions(Progress outcome, Instant time) {
    boolean succeeded = outcome.phase() == Phase.SUCCEEDED;
    String failure = outcome.message().equals(DEADLINE_EXCEEDED) ? "DeadlineExceeded" : "Failed";
    return Stream.of(succeeded ? "Complete" : "Failed", "Finished")
        .map(
            type ->
                condition(type, true, succeeded ? "Succeeded" : failure, outcome.message(), time))
        .toList();
  }

  private static Condition condition(
      String type, boolean holds, String reason, String message, Instant time) {
    return new ConditionBuilder()
        .withType(type)
        .withStatus(holds ? "True" : "False")
        .withReason(reason)
        .withMessage(message)
        .withLastTransitionTime(time.toString())
        .build();
  }
}
