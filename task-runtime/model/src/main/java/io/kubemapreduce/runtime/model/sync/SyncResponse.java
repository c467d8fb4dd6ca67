package io.kubemapreduce.runtime.model.sync;

import io.kubemapreduce.runtime.model.status.Progress;
import java.time.Duration;
import java.util.List;

/**
 * A coordinator's progress and wishes.
 *
 * @param revision changes whenever the rest does
 * @param start the workers that it wants and that the operator has not reported yet
 * @param remove the reported workers whose pods it wants deleted. One that has run out of work
 *     exits by itself, and its pod stays for its logs.
 */
public record SyncResponse(
    long revision, Progress progress, List<WorkerRequest> start, List<String> remove) {
  /** A response may leave out what happened this shortly before its request, and nothing older. */
  public static final Duration LONGEST_LAG = Duration.ofSeconds(3);
}
