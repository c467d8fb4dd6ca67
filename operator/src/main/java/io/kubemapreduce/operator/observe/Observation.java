package io.kubemapreduce.operator.observe;

import static java.util.Comparator.comparingInt;

import io.kubemapreduce.crds.job.JobStatus;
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
}
