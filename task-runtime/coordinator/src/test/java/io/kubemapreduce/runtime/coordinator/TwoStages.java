package io.kubemapreduce.runtime.coordinator;

import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobLifecycle;
import io.kubemapreduce.runtime.coordinator.lifecycle.PlanSource;
import io.kubemapreduce.runtime.coordinator.simulation.MemoryStore;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.ProgramPlan;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.plan.TaskSettings;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A job of one map stage and, with any partitions, a reduce stage. */
public record TwoStages(
    OutputFolder output, List<Split> splits, int partitions, Destination.Mode mode) {
  public TwoStages(OutputFolder output, List<Split> splits, int partitions) {
    this(output, splits, partitions, Destination.Mode.CREATE);
  }

  public JobPlan plan() {
    Destination sink = new Destination(output.location(), output.job(), List.of(), mode);
    Dataflow stages =
        Dataflow.mapReduce(
            1,
            new Source.Splits(splits),
            "main",
            new Sink.Shuffle(partitions, false),
            sink,
            new TaskPolicy(2, false, 600));
    return new JobPlan(
        stages,
        Map.of(
            "main",
            new ProgramPlan(
                new Code.Java("Unused", List.of(), List.of("")), List.of(), TaskSettings.NONE)));
  }

  public JournalEntry stagesAdded() {
    return new JournalEntry.StagesAdded(plan().dataflow());
  }

  /** Runs the tasks of a journal's open submission. */
  public interface Tasks {
    void run(Journal journal) throws IOException;
  }

  /** Runs it as a new coordinator would. */
  public Progress run(Operation<?> whilePlanning, Tasks tasks) throws IOException {
    JobLifecycle.Work work =
        new JobLifecycle.Work() {
          @Override
          public void runTasks(Journal journal) throws IOException {
            tasks.run(journal);
          }

          @Override
          public void submissionEnded(List<OutputRelease> releases) {}

          @Override
          public Progress progress() {
            return Progress.of(Phase.PLANNING, "");
          }
        };
    return new JobLifecycle(
            output, sink -> OutputFolder.of(sink, output.store(), MemoryStore.IN_TURN), work)
        .run(
            new JournalEntry.Started(UUID.randomUUID().toString(), 0, 1),
            new PlanSource(
                plan(),
                () -> {
                  whilePlanning.run();
                  return List.of(stagesAdded());
                }));
  }
}
