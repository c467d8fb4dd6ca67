package io.kubemapreduce.runtime.coordinator.lifecycle;

import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.util.List;

/**
 * How a job stands at one moment.
 *
 * @param start the pods that it wants
 * @param remove the pods that it wants deleted
 */
public record JobSnapshot(
    Progress progress, CounterValues counters, List<WorkerRequest> start, List<String> remove) {
  /** Returns that of a job with no tasks. */
  public static JobSnapshot planning(String message) {
    return new JobSnapshot(
        Progress.of(Phase.PLANNING, message), CounterValues.NONE, List.of(), List.of());
  }
}
