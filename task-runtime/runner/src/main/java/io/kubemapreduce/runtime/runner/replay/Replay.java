package io.kubemapreduce.runtime.runner.replay;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.TaskState;
import io.kubemapreduce.runtime.engine.loader.PlannedPrograms;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.runner.local.LocalSettings;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs a task of an ended job again, in this process. It has no time limit, so a debugger may hold
 * it, and all that it writes goes to a scratch directory.
 */
public final class Replay implements Closeable {
  private final JobSpec spec;
  private final LocalSettings settings;
  private final Stores stores;
  private final Path configMaps;
  private final Scratch scratch;

  /**
   * Takes the program to run, or throws {@link FatalException} if it is Hadoop's.
   *
   * @param stores those of the job that has ended
   * @param configMaps has a folder for each ConfigMap in {@code spec.files}, with a file for each
   *     key
   */
  public Replay(JobSpec spec, LocalSettings settings, Stores stores, Path configMaps)
      throws IOException {
    if (spec.runsHadoop()) {
      throw notOfHadoop();
    }
    this.spec = spec;
    this.settings = settings;
    this.stores = stores;
    this.configMaps = configMaps;
    scratch = settings.newScratch();
  }

  public JobSpec spec() {
    return spec;
  }

  /**
   * Runs the tasks whose output a task read, and returns that task. It throws {@link
   * FatalException} if the job's input has changed, or if one of those tasks fails.
   *
   * @param listener hears of those tasks, if there are any
   */
  public ReadyTask prepare(PastTask past, Consumer<Progress> listener) throws IOException {
    Path outputs = scratch.newPath("outputs");
    ReplayPlan plan =
        ReplayPlan.of(
            settings
                .compilerOf(spec)
                .plan(/* saveEvery= */ 0)
                .writingTo(Location.of(outputs.resolve("out"))),
            past,
            configMaps);
    JobState state = JobState.replay(List.of(new JournalEntry.StagesAdded(plan.dataflow())));
    Attempts attempts =
        new Attempts(
            stores,
            new PlannedPrograms(plan::plan, stores, settings.builtInJars(), scratch).cached(),
            state,
            scratch);
    TaskState task =
        new Producers(plan, state, new RecordedSplits(plan, stores), attempts, scratch, listener)
            .run();
    AttemptId attempt = new AttemptId(task.id(), past.attempt().epoch(), past.attempt().number());
    return new ReadyTask(
        plan, task.assignment(attempt, plan.dataflow()), attempts.newSlot(1), scratch, outputs);
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }

  static FatalException notOfHadoop() {
    return new FatalException(
        "A Hadoop job cannot be replayed, since only its driver can make its tasks. Try kmr run on a part of the input.");
  }
}
