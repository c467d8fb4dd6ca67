package io.kubemapreduce.operator.observe;

import static java.util.Comparator.comparingInt;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.crds.job.Phase;
import io.kubemapreduce.crds.sync.SyncResponse;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job at one moment.
 *
 * @param obstacles what keeps any of the pods from starting
 * @param response the last that the current coordinator gave
 */
public record Observation(
    JobSpec spec,
    @Nullable JobStatus status,
    List<JobPod> pods,
    List<Obstacle> obstacles,
    @Nullable SyncResponse response,
    Instant now) {

  /** Returns the newest coordinator among the pods. A job never goes back to an older one. */
  public static Optional<JobPod> coordinatorAmong(List<JobPod> pods) {
    return pods.stream().filter(JobPod::isCoordinator).max(comparingInt(JobPod::generation));
  }

  public Optional<JobPod> coordinator() {
    return coordinatorAmong(pods);
  }

  public List<JobPod> workersOf(JobPod coordinator) {
    return pods.stream()
        .filter(pod -> !pod.isCoordinator() && pod.generation() == coordinator.generation())
        .toList();
  }

  /** Whether the job has a worker that does work or is about to. */
  public boolean hasLiveWorker() {
    return pods.stream()
        .anyMatch(pod -> !pod.isCoordinator() && !pod.hasStopped(now) && !pod.isBeingDeleted());
  }

  /** Returns when the job's time is up, if it has a deadline and is not suspended. */
  public Optional<Instant> deadline() {
    Integer seconds = spec.activeDeadlineSeconds();
    return seconds == null
            || status == null
            || status.phase() == Phase.SUSPENDED
            || spec.suspendOrDefault()
        ? Optional.empty()
        : Optional.ofNullable(status.startTime())
            .map(start -> Instant.parse(start).plusSeconds(seconds));
  }

  public boolean isOverdue() {
    return deadline().filter(deadline -> !now.isBefore(deadline)).isPresent();
  }

  /** Returns when an ended job is to be deleted, if it ever is. */
  public Optional<Instant> expiry() {
    Integer seconds = spec.ttlSecondsAfterFinished();
    return seconds == null
        ? Optional.empty()
        : Optional.ofNullable(status)
            .map(JobStatus::completionTime)
            .map(end -> Instant.parse(end).plusSeconds(seconds));
  }
}
