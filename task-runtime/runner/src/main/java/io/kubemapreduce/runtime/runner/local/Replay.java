package io.kubemapreduce.runtime.runner.local;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.engine.loader.PlannedPrograms;
import io.kubemapreduce.runtime.engine.shuffle.MapOutputDirectory;
import io.kubemapreduce.runtime.engine.sort.SortMemory;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.JobFile;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.Step;
import io.kubemapreduce.runtime.model.protocol.AssignedPass;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import io.kubemapreduce.runtime.worker.AttemptRunner;
import io.kubemapreduce.runtime.worker.Failures;
import io.kubemapreduce.runtime.worker.JobResources;
import io.kubemapreduce.runtime.worker.WorkerClients;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a map of an ended job again, in this process. It has no time limit, so a debugger may hold
 * it, and all that it writes goes to a scratch directory.
 */
public final class Replay {
  private static final int CHECKS_AT_ONCE = 16;

  /** How a replay ended. */
  public sealed interface Outcome {}

  /** The map ran to its end. */
  public record Passed(Map<String, Long> counters) implements Outcome {}

  /**
   * The map failed.
   *
   * @param message a clause that can follow "the task failed:"
   * @param thrown what Java code threw, if its stack trace says more than the message
   */
  public record Failed(String message, @Nullable Throwable thrown) implements Outcome {}

  private final JobSpec spec;
  private final LocalSettings settings;
  private final Stores stores;
  private final Path configMaps;

  /**
   * Takes the program to run, or throws {@link FatalException} if it is Hadoop's.
   *
   * @param stores those of the job that has ended
   * @param configMaps has a folder for each ConfigMap in {@code spec.files}, with a file for each
   *     key
   */
  public Replay(JobSpec spec, LocalSettings settings, Stores stores, Path configMaps) {
    if (spec.runsHadoop()) {
      throw notOfHadoop();
    }
    this.spec = spec;
    this.settings = settings;
    this.stores = stores;
    this.configMaps = configMaps;
  }

  /**
   * Runs the map on the calling thread, or throws {@link FatalException} if its input has changed
   * or its files are gone.
   */
  public Outcome run(PastMap map) throws IOException, InterruptedException {
    Threads.forEach(
        "check",
        CHECKS_AT_ONCE,
        map.split().chunks(),
        chunk -> requireUnchanged(chunk.file(), map.task()));
    try (Scratch scratch = settings.newScratch()) {
      JobPlan plan = confinedTo(scratch);
      JobResources resources =
          new JobResources(
              stores,
              new PlannedPrograms(() -> plan, stores, settings.builtInJars(), scratch).cached(),
              scratch);
      WorkerClients clients =
          new WorkerClients(
              new NoCoordinator(), new MapOutputDirectory(scratch.directory()), NodeFiles.NONE);
      return attempt(
          new AttemptRunner(
              assignmentOf(map, plan),
              resources,
              clients,
              new SortMemory(SortMemory.heapShareBytes())));
    }
  }

  static FatalException notOfHadoop() {
    return new FatalException(
        "A Hadoop job cannot be replayed, since only its driver can make its tasks. Try kmr run on a part of the input.");
  }

  private static Outcome attempt(AttemptRunner task) throws InterruptedException {
    // As in a worker, this catches errors too.
    FutureTask<TaskResult> result = new FutureTask<>(task::run);
    result.run();
    try {
      return new Passed(result.get().counters().display());
    } catch (ExecutionException e) {
      Throwable thrown = requireNonNull(e.getCause());
      return new Failed(task.failure(thrown).message(), Failures.traceOf(thrown));
    }
  }

  private void requireUnchanged(InputFile file, TaskId task) throws IOException {
    if (!isUnchanged(file)) {
      throw new FatalException(
          "%s cannot be replayed: its input %s has been changed or deleted since the job read it."
              .formatted(task, file.location()));
    }
  }

  private boolean isUnchanged(InputFile file) throws IOException {
    Store store = stores.of(file.location());
    // This comes first so that a refusal of the keys is not taken for a change.
    if (store.stat(file.location()).isEmpty()) {
      return false;
    }
    StoredFile planned = file.as(file.copies().get(0));
    try {
      store.read(planned, 0, Math.min(1, file.size())).close();
      return true;
    } catch (FatalException changed) {
      return false;
    }
  }

  private static Assignment assignmentOf(PastMap map, JobPlan plan) {
    Dataflow dataflow = plan.dataflow();
    Stage stage = stageOf(map, dataflow);
    Step step = dataflow.step(map.pass().step());
    if (!step.files().isEmpty()) {
      Map.Entry<String, String> file = step.files().entrySet().iterator().next();
      throw new FatalException(
          ("%s cannot be replayed: the step %s has the result of %s as its file %s, and that went with the job."
                  + " Give --with a job in which that file comes from a path.")
              .formatted(map.task(), step.name(), file.getValue(), file.getKey()));
    }
    AssignedPass pass = AssignedPass.of(stage.firstPass(), step, map.task(), List.of());
    return new Assignment(
        map.attempt(),
        map.maps(),
        map.split(),
        null,
        List.of(pass),
        CounterValues.NONE,
        dataflow.output(),
        false,
        stage.policy().timeoutSeconds());
  }

  /** Goes by the step's name, since a mended job may number its stages differently. */
  private static Stage stageOf(PastMap map, Dataflow dataflow) {
    Pass past = map.pass();
    return dataflow.stages().stream()
        .filter(stage -> stage.id().role() == Role.MAP)
        .filter(
            stage ->
                stage.firstPass().step().equals(past.step())
                    && stage.firstPass().input() == past.input())
        .findFirst()
        .orElseThrow(
            () ->
                new FatalException(
                    map.task()
                        + " cannot be replayed with this program: "
                        + (past.step().isEmpty()
                            ? "it has steps, and the job had none."
                            : "it has no step %s whose input %d has paths."
                                .formatted(past.step(), past.input() + 1))));
  }

  /**
   * Returns the job's plan with nothing in it that only a pod has, and with an output of its own.
   */
  private JobPlan confinedTo(Scratch scratch) {
    return settings
        .compilerOf(spec)
        .plan()
        .writingTo(Location.of(scratch.newPath("output")))
        .withPrograms(
            program ->
                program.withFiles(program.files().stream().flatMap(this::localFiles).toList()));
  }

  private Stream<JobFile> localFiles(JobFile file) {
    if (!(file instanceof JobFile.ConfigMap configMap)) {
      return Stream.of(file);
    }
    try {
      return MoreFiles.listFiles(configMaps.resolve(configMap.name())).stream()
          .map(key -> new JobFile.Copied(key.getFileName().toString(), Location.of(key)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
