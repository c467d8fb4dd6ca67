package io.kubemapreduce.runtime.coordinator.simulation;

import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Pass;

/**
 * Names a pass by what the job's owner wrote, whichever stage runs it.
 *
 * @param round 0 outside a loop
 */
record PassId(String step, Pass.Kind kind, int input, int round) {
  /** One task's share of a pass: a split, a partition or a part. */
  record Share(PassId pass, int index) {}

  static Share shareOf(Pass pass, TaskId task) {
    return new PassId(pass.step(), pass.kind(), pass.input(), task.stage().round())
        .share(task.index());
  }

  Share share(int index) {
    return new Share(this, index);
  }
}
