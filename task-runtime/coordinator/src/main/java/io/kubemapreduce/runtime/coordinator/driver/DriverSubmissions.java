package io.kubemapreduce.runtime.coordinator.driver;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobLifecycle;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.DriverPlan;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.NodeView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Turns a driver's submissions into stages and runs them, unless an earlier run of the driver has.
 */
public final class DriverSubmissions {
  private final JobLifecycle lifecycle;
  private final DriverPlan plan;
  private final Location spareFolder;

  /** What earlier runs have published, and this one has not asked for yet. */
  private final List<JournalEntry.SubmissionEnded> earlier = new ArrayList<>();

  private final List<Location> earlierOutputs;

  /**
   * Ends what an earlier coordinator left open, and fences it. The spare folder takes the records
   * of submissions that have no output.
   */
  public DriverSubmissions(JobLifecycle lifecycle, DriverPlan plan, Location spareFolder)
      throws IOException {
    this.lifecycle = lifecycle;
    this.plan = plan;
    this.spareFolder = spareFolder;
    if (lifecycle.openSubmission().isPresent()) {
      // Its bundle went with that coordinator.
      lifecycle.finishOrFail("Its coordinator was replaced, and the driver starts anew.");
    }
    lifecycle.fence();
    lifecycle.endedSubmissions().stream()
        .filter(ended -> ended.result().phase() == Phase.SUCCEEDED)
        .forEach(earlier::add);
    earlierOutputs = earlier.stream().map(ended -> ended.output().folder()).distinct().toList();
  }

  List<Location> earlierOutputs() {
    return earlierOutputs;
  }

  /** Returns how a submission ended. */
  public DriverApi.Status run(DriverApi.Submission submission, List<NodeView> nodes)
      throws IOException {
    // Only the first will do. A loop may submit one job again and again, with other side files,
    // and its first round must not get the result of its last.
    Optional<JournalEntry.SubmissionEnded> same =
        earlier.stream()
            .filter(ended -> ended.program().equals(submission.program()))
            .filter(ended -> ended.output().folder().equals(submission.output()))
            .findFirst();
    if (same.isPresent() && lifecycle.isIntact(same.get().output())) {
      earlier.remove(same.get());
      return statusOf(same.get());
    }
    if (same.isEmpty()) {
      // Later jobs may read this one's output by themselves, which their programs do not show.
      earlier.clear();
    }
    Dataflow stages;
    try {
      stages = stagesOf(submission, nodes);
      lifecycle.prepare(stages.output());
    } catch (FatalException | IllegalArgumentException | IOException e) {
      return new DriverApi.Status(
          Progress.of(Phase.FAILED, Causes.describe(e)), CounterValues.NONE);
    }
    lifecycle.submit(List.of(new JournalEntry.StagesAdded(stages)));
    return statusOf(requireNonNull(Iterables.getLast(lifecycle.endedSubmissions())));
  }

  private Dataflow stagesOf(DriverApi.Submission submission, List<NodeView> nodes) {
    int number = lifecycle.endedSubmissions().size() + 1;
    JobId id = plan.job();
    // With the epoch, since the numbers start again if the journal went with its coordinator.
    JobId writer =
        new JobId(id.namespace(), id.name(), id.uid() + "-" + lifecycle.epoch() + "-" + number);
    Destination output =
        new Destination(
            requireNonNullElse(submission.output(), spareFolder.child(writer.uid())),
            writer,
            List.of(),
            Destination.Mode.CREATE_BESIDE_HIDDEN);
    List<Split> splits =
        submission.splits().stream()
            .map(split -> split.withHolders(HostNames.nodesAmong(split.holders(), nodes)))
            .toList();
    TaskPolicy policy =
        new TaskPolicy(
            requireNonNullElse(plan.maxAttempts(), submission.maxAttempts()),
            plan.backsUp() && submission.backsUp(),
            plan.timeoutSeconds());
    return Dataflow.mapReduce(
        number,
        new Source.Splits(splits),
        submission.program(),
        new Sink.Shuffle(submission.partitions(), false),
        output,
        policy);
  }

  private static DriverApi.Status statusOf(JournalEntry.SubmissionEnded ended) {
    return new DriverApi.Status(ended.result(), ended.counters());
  }
}
