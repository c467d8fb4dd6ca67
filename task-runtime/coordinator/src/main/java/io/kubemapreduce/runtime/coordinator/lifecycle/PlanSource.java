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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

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
          StagePlanner.Planned planned = planner.plan(plan, cluster);
          List<JournalEntry> opening = new ArrayList<>();
          opening.add(new JournalEntry.StagesAdded(planned.dataflow()));
          opening.add(new JournalEntry.Fingerprinted(planned.fingerprint()));
          if (!planned.versions().isEmpty()) {
            opening.add(new JournalEntry.ProgramPinned(planned.versions()));
          }
          if (planned.images() != null) {
            opening.add(new JournalEntry.ImagesPinned(planned.images()));
          }
          return opening;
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
    Operation<Progress> rest;
    try {
      rest = plan.rerun().resumes() ? resumeOrBegin(lifecycle) : begin(lifecycle, this::plan);
    } catch (FatalException e) {
      return lifecycle.end(Progress.of(Phase.FAILED, Causes.describe(e)));
    }
    return rest.run();
  }

  /** As {@link #begin}, unless the outputs hold the job's result already. */
  private Operation<Progress> resumeOrBegin(JobLifecycle lifecycle) throws IOException {
    Optional<EarlierResult> earlier = lifecycle.earlierResult(plan.dataflow());
    if (earlier.isEmpty()) {
      return begin(lifecycle, this::plan);
    }
    List<JournalEntry> planned = plan();
    Optional<String> difference = earlier.get().differenceFrom(planned, plan.rerun());
    if (difference.isEmpty()) {
      return () -> lifecycle.endAsDone(earlier.get());
    }
    try {
      return begin(lifecycle, () -> planned);
    } catch (FatalException e) {
      throw new FatalException(
          "The job is not done already, since " + difference.get() + ". " + Causes.describe(e), e);
    }
  }

  /**
   * Takes the steps that may refuse a job and write nothing of it, and returns the rest of its run.
   */
  private Operation<Progress> begin(JobLifecycle lifecycle, Supplier<List<JournalEntry>> planned)
      throws IOException {
    List<JournalEntry.Replacing> bases = new ArrayList<>();
    // The last first: a commit that was cut short there is ended, though the others are taken.
    for (Destination output : Lists.reverse(plan.dataflow().outputs())) {
      lifecycle.prepare(output).ifPresent(bases::add);
    }
    List<JournalEntry> opening = new ArrayList<>(planned.get());
    opening.addAll(bases);
    unchanged(lifecycle, opening).ifPresent(opening::add);
    return () -> lifecycle.submit(opening);
  }

  private Optional<JournalEntry.Unchanged> unchanged(
      JobLifecycle lifecycle, List<JournalEntry> opening) throws IOException {
    Optional<EarlierResult> earlier =
        plan.rerun().keepsMaps() ? lifecycle.earlierResult(plan.dataflow()) : Optional.empty();
    return earlier.isPresent()
        ? earlier.get().unchangedFor(opening, plan.rerun())
        : Optional.empty();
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
