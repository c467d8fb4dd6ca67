package io.kubemapreduce.runtime.coordinator.state;

import io.kubemapreduce.runtime.model.counter.PassTotals;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.status.TaskCounts;

/**
 * The sums of one step's tasks. A task that reduces for one step and maps for the next counts for
 * each.
 */
final class StepState {
  private final String name;
  private final Sums maps = new Sums();
  private final Sums reduces = new Sums();

  /** With those that publish a loop's last round, which are neither maps nor reduces. */
  private int tasksWithoutResult;

  /** Whether an attempt has failed, which may have been its first and last. */
  boolean hasFailedAttempt;

  private static final class Sums {
    int total;
    int done;
    int retried;
    PassTotals passes = PassTotals.NONE;
  }

  StepState(String name) {
    this.name = name;
  }

  void addTasks(Pass.Kind kind, int count) {
    tasksWithoutResult += count;
    sumsOf(kind).total += kind == Pass.Kind.PUBLISH ? 0 : count;
  }

  void addDone(Pass.Kind kind, int sign) {
    sumsOf(kind).done += kind == Pass.Kind.PUBLISH ? 0 : sign;
  }

  void addCurrent(int count) {
    tasksWithoutResult -= count;
  }

  void addRetry(Pass.Kind kind) {
    sumsOf(kind).retried++;
  }

  void addTotals(Pass.Kind kind, PassTotals totals, int sign) {
    sumsOf(kind).passes = sumsOf(kind).passes.plus(totals, sign);
  }

  /**
   * Whether every task so far has a result that holds. Output that has been lost since may never be
   * needed.
   */
  boolean isCurrent() {
    return tasksWithoutResult == 0;
  }

  TaskCounts counts(Pass.Kind kind, int running, boolean isFinished) {
    Sums sums = sumsOf(kind);
    return new TaskCounts(sums.total, running, isFinished ? sums.total : sums.done, sums.retried);
  }

  StepTotals totals() {
    return new StepTotals(name, maps.passes, reduces.passes);
  }

  private Sums sumsOf(Pass.Kind kind) {
    return kind == Pass.Kind.MAP ? maps : reduces;
  }
}
