package io.kubemapreduce.runtime.coordinator.state;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.model.id.AttemptId;
import java.util.List;
import java.util.stream.Stream;

/**
 * The settings that decisions depend on.
 *
 * @param earlierEpochs keeps the names of attempts and workers apart from those of a job's other
 *     stages
 */
public record Policy(
    int partitions, int maxAttempts, boolean backsUp, int taskTimeoutSeconds, int earlierEpochs) {
  /** Rides out a node that only blinks. Kubernetes itself would wait five minutes. */
  public static final long NODE_LOST_MILLIS = 30_000;

  /** A worker calls every second or so, even when it is idle. */
  public static final long WORKER_SILENT_MILLIS = 60_000;

  /** Lets an agent restart before its node's maps are run again. */
  public static final long AGENT_UNREACHABLE_MILLIS = 60_000;

  /**
   * How often infrastructure may fail one task. Without a limit, a full disk would never end a job.
   */
  static final int MAX_INFRASTRUCTURE_FAILURES = 10;

  /** As in a spec. A damaged journal may name any. */
  private static final int MAX_PARTITIONS = 100_000;

  public Policy(int partitions, int maxAttempts, boolean backsUp, int taskTimeoutSeconds) {
    this(partitions, maxAttempts, backsUp, taskTimeoutSeconds, 0);
  }

  public Policy after(int epochs) {
    return new Policy(partitions, maxAttempts, backsUp, taskTimeoutSeconds, epochs);
  }

  public static Policy of(JobSpec spec) {
    return new Policy(
        spec.reduceOrDefault().partitionsOrDefault(),
        spec.maxAttemptsOrDefault(),
        !Boolean.FALSE.equals(spec.backupAttempts()),
        spec.taskTimeoutSecondsOrDefault());
  }

  /**
   * Returns a policy under which another job's journal can be replayed. That job has as many
   * partitions as the journal names, if it has come to its commit.
   */
  public static Policy impliedBy(List<JournalEntry> journal) {
    int partitions =
        journal.stream()
            .flatMap(Policy::attemptIn)
            .map(AttemptId::task)
            .mapToInt(task -> task.isMap() ? 0 : Math.min(task.index() + 1, MAX_PARTITIONS))
            .max()
            .orElse(0);
    return new Policy(partitions, Integer.MAX_VALUE, false, 0);
  }

  private static Stream<AttemptId> attemptIn(JournalEntry entry) {
    if (entry instanceof JournalEntry.AttemptSucceeded success) {
      return Stream.of(success.result().attempt());
    }
    return entry instanceof JournalEntry.AttemptFailed failed
        ? Stream.of(failed.failure().attempt())
        : Stream.empty();
  }

  public boolean isMapOnly() {
    return partitions == 0;
  }
}
