package io.kubemapreduce.runtime.coordinator.lifecycle;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.engine.planning.StagePlanner;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.Step;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The stages of a job that has them all in its plan, as one submission. */
public final class PlanSource implements StageSource {
  private final JobPlan plan;
  private final Operation<List<JournalEntry>> planning;

  /**
   * Takes the work that lists the plan's input, and returns the entries with which the submission
   * begins.
   */
  public PlanSource(JobPlan plan, Operation<List<JournalEntry>> planning) {
    this.plan = plan;
    this.planning = planning;
  }

  public static PlanSource of(JobPlan plan, StagePlanner planner, StagePlanner.Cluster cluster) {
    return new PlanSource(
        plan,
        () -> {
          JournalEntry stages = new JournalEntry.StagesAdded(planner.listInputs(plan, cluster));
          Map<String, String> versions = planner.versionsOf(plan);
          return versions.isEmpty()
              ? List.of(stages)
              : List.of(stages, new JournalEntry.ProgramPinned(versions));
        });
  }

  @Override
  public Progress run(JobLifecycle lifecycle) throws IOException {
    Optional<JobState> open = lifecycle.openSubmission();
    if (open.filter(state -> state.isClosed() || hasProgramsOf(state)).isPresent()) {
      return lifecycle.resume();
    }
    if (open.isPresent()) {
      lifecycle.withdraw("It was planned again.");
    }
    List<JournalEntry> opening;
    try {
      // The last first: a commit that was cut short there is ended, though the others are taken.
      for (Destination output : Lists.reverse(plan.dataflow().outputs())) {
        lifecycle.prepare(output);
      }
      opening = plan();
    } catch (FatalException e) {
      return lifecycle.end(Progress.of(Phase.FAILED, Causes.describe(e)));
    }
    return lifecycle.submit(opening);
  }

  private boolean hasProgramsOf(JobState state) {
    return state.graph().dataflow().steps().stream()
        .map(Step::program)
        .allMatch(plan.programs()::containsKey);
  }

  private List<JournalEntry> plan() {
    try {
      return planning.run();
    } catch (IOException e) {
      throw JobLifecycle.cannotStart(e);
    }
  }
}
