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
    List<JournalEntry> opening = new ArrayList<>();
    Optional<EarlierResult> done = Optional.empty();
    String whyNotDone = "";
    try {
      Optional<EarlierResult> earlier =
          plan.rerun().resumes() ? lifecycle.earlierResult(plan.dataflow()) : Optional.empty();
      if (earlier.isPresent()) {
        opening.addAll(plan());
        Optional<String> difference = earlier.get().differenceFrom(opening, plan.rerun());
        done = difference.isEmpty() ? earlier : Optional.empty();
        whyNotDone =
            difference
                .map(clause -> "The job is not done already, since " + clause + ". ")
                .orElse("");
      }
      if (done.isEmpty()) {
        List<JournalEntry.Replacing> bases = prepareOutputs(lifecycle, whyNotDone);
        if (opening.isEmpty()) {
          opening.addAll(plan());
        }
        opening.addAll(bases);
        unchanged(lifecycle, opening).ifPresent(opening::add);
      }
    } catch (FatalException e) {
      return lifecycle.end(Progress.of(Phase.FAILED, Causes.describe(e)));
    }
    return done.isPresent() ? lifecycle.endAsDone(done.get()) : lifecycle.submit(opening);
  }

  /** Takes what to say before a refusal. */
  private List<JournalEntry.Replacing> prepareOutputs(JobLifecycle lifecycle, String preface)
      throws IOException {
    List<JournalEntry.Replacing> bases = new ArrayList<>();
    try {
      // The last first: a commit that was cut short there is ended, though the others are taken.
      for (Destination output : Lists.reverse(plan.dataflow().outputs())) {
        lifecycle.prepare(output).ifPresent(bases::add);
      }
    } catch (FatalException e) {
      throw new FatalException(preface + Causes.describe(e), e);
    }
    return bases;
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
