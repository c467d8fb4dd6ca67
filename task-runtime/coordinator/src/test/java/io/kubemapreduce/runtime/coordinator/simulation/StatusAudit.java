package io.kubemapreduce.runtime.coordinator.simulation;

import static io.kubemapreduce.runtime.coordinator.simulation.Invariants.check;

import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.StepProgress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** What a job's status must say. */
final class StatusAudit {
  private StatusAudit() {}

  static void checkRunning(Progress status, boolean isCommitting) {
    check(status.isCommitting() == isCommitting, "the status is wrong about the commit");
    checkSum(status, Progress::maps, StepProgress::maps);
    checkSum(status, Progress::reduces, StepProgress::reduces);
  }

  static void checkSucceeded(Progress status, ModelJob job) {
    checkSum(status, Progress::maps, StepProgress::maps);
    checkSum(status, Progress::reduces, StepProgress::reduces);
    check(
        status.steps().size() == (job.dataflow.hasSteps() ? job.steps.size() : 0),
        "the status lacks a step");
    for (StepProgress step : status.steps()) {
      check(
          step.maps().succeeded() == job.meaning.count(step.name(), Pass.Kind.MAP)
              && step.reduces().succeeded() == job.meaning.count(step.name(), Pass.Kind.REDUCE)
              && Objects.equals(step.round(), job.meaning.lastRounds.get(step.name())),
          "the status has wrong counts for a step");
    }
  }

  private static void checkSum(
      Progress status,
      Function<Progress, TaskCounts> ofJob,
      Function<StepProgress, TaskCounts> ofStep) {
    List<TaskCounts> steps = status.steps().stream().map(ofStep).toList();
    check(
        steps.isEmpty()
            || steps.stream().reduce(TaskCounts.NONE, TaskCounts::plus).equals(ofJob.apply(status)),
        "the status is not the sum of its steps");
    check(
        steps.stream()
            .allMatch(
                counts ->
                    counts.succeeded() >= 0
                        && counts.succeeded() + counts.running() <= counts.total()),
        "a step has more tasks under way than it has");
  }
}
