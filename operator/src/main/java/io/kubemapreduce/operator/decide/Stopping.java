package io.kubemapreduce.operator.decide;

import io.kubemapreduce.operator.observe.Abort;
import io.kubemapreduce.operator.observe.Observation;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * When a job may lose its coordinator. It may not in mid-commit, which would leave half an output.
 *
 * <p>The status lags, so only a coordinator can tell, and a job whose coordinator has died gets a
 * successor to ask. One that is told to abort either finishes its commit or never begins it. For a
 * suspension the workers go first: with none, no task can end, and so no commit can begin.
 */
final class Stopping {
  /** Time for a coordinator to hear of an abort, and to clean up or say that it is committing. */
  private static final Duration ABORT_GRACE = Duration.ofSeconds(60);

  private Stopping() {}

  /** Whether the operator may fail the job without waiting for a coordinator to. */
  static boolean mayFail(Observation job, Progress latest, Abort abort) {
    boolean isUnplanned = !latest.hasTasks() && (job.response() != null || !hasCoordinator(job));
    // No coordinator could hear of it while there was no operator.
    Instant told = Collections.max(List.of(abort.since(), job.watchedSince()));
    return isUnplanned || (!latest.isCommitting() && job.now().isAfter(told.plus(ABORT_GRACE)));
  }

  static boolean maySuspend(Observation job, Progress latest) {
    if (latest.phase() == Phase.PENDING) {
      return true;
    }
    if (hasCoordinator(job)) {
      return job.isDrained() && !latest.isCommitting() && !isReadingJournal(job, latest);
    }
    return !latest.hasTasks();
  }

  /** Whether the response is that of a successor which has yet to learn how far the job is. */
  static boolean isReadingJournal(Observation job, Progress known) {
    SyncResponse response = job.response();
    return response != null
        && response.progress().phase() == Phase.PLANNING
        && known.hasTasks()
        && !hasAskedForDriver(job, response);
  }

  /**
   * A job is also Planning whenever it waits for its driver. A successor asks for that only once it
   * has read the journal, and has finished any commit that had begun.
   */
  private static boolean hasAskedForDriver(Observation job, SyncResponse response) {
    return response.start().stream().anyMatch(worker -> worker.role() == Role.DRIVER)
        || job.coordinator().map(job::workersOf).orElse(List.of()).stream()
            .anyMatch(ObservedPod::isDriver);
  }

  private static boolean hasCoordinator(Observation job) {
    return job.coordinator().flatMap(ObservedPod::coordinatorAddress).isPresent();
  }
}
