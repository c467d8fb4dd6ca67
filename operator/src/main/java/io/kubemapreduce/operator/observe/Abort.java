package io.kubemapreduce.operator.observe;

import io.kubemapreduce.operator.status.FailureReason;
import java.time.Instant;

/**
 * Why a job must end before its time.
 *
 * @param message the job's last, unless it turns out to have begun its commit
 */
public record Abort(Instant since, FailureReason reason, String message) {
  static Abort deletion(Instant since) {
    return new Abort(since, FailureReason.OTHER, "The job was deleted.");
  }

  static Abort deadline(Instant since) {
    return new Abort(
        since,
        FailureReason.DEADLINE_EXCEEDED,
        "The job ran longer than spec.activeDeadlineSeconds allows.");
  }
}
