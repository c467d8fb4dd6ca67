package io.kubemapreduce.runtime.coordinator.lifecycle;

import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import java.io.IOException;

/**
 * Where a job's stages come from: a plan that has them all, or a driver that submits some after
 * others.
 */
public interface StageSource {
  /** Gives the job its submissions, one at a time, and returns the job's last status. */
  Progress run(JobLifecycle lifecycle) throws IOException;

  /** Returns the cluster as the scheduler is to see it. Any thread may ask. */
  default SyncRequest viewForTasks(SyncRequest cluster) {
    return cluster;
  }

  /**
   * Returns what the operator is to hear, given how the present submission stands. Any thread may
   * ask.
   */
  default JobSnapshot snapshot(SyncRequest cluster, JobSnapshot tasks) {
    return tasks;
  }
}
