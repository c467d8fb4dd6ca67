package io.kubemapreduce.runtime.worker;

import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.sort.CorruptRunException;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.RunDestination;
import io.kubemapreduce.runtime.engine.sort.SortMemory;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.storage.OutageException;
import io.kubemapreduce.runtime.storage.StoreRetries;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.SavedRounds;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One attempt at a task, from its assignment to its result or its failure. */
public final class AttemptRunner {
  private final Assignment assignment;
  private final AttemptId attempt;
  private final JobResources resources;
  private final WorkerClients clients;
  private final SortMemory memory;
  private final AttemptProgress progress;
  private final Services services = new Services();
  private volatile Pass failedPass;
  private volatile @Nullable AttemptId damagedOutput;

  public AttemptRunner(
      Assignment assignment, JobResources resources, WorkerClients clients, SortMemory memory) {
    this.assignment = assignment;
    this.resources = resources;
    this.clients = clients;
    this.memory = memory;
    attempt = assignment.attempt();
    failedPass = assignment.passes().get(0).pass();
    progress = new AttemptProgress(assignment);
  }

  public TaskResult run() throws IOException {
    ClassLoader callersClasses = Thread.currentThread().getContextClassLoader();
    try {
      return progress.watch(this::runInScratch);
    } finally {
      Thread.currentThread().setContextClassLoader(callersClasses);
    }
  }

  /** Returns the pass in which {@link #run} threw. */
  public Pass failedPass() {
    return failedPass;
  }

  /** Comes before the interrupt of an attempt that has not ended. */
  void noteStopped() {
    progress.stop();
  }

  Heartbeat heartbeat() {
    Heartbeat beat = progress.heartbeat();
    return resources.stores().retries().trouble().map(beat::withStoreTrouble).orElse(beat);
  }

  /**
   * Says whose fault it is that {@link #run} threw. The coordinator names the task's steps before a
   * clause, but not before a whole sentence.
   */
  public TaskFailure failure(Throwable thrown) {
    Failures.Verdict verdict = Failures.judge(thrown, attempt.task().role());
    String place = "";
    if (verdict.blame() == TaskFailure.Blame.JOB && failedPass.isNamed()) {
      int round = attempt.stage().round();
      place =
          "The step "
              + failedPass.step()
              + " failed"
              + (round == 0 ? ". " : " in round " + round + ". ");
    } else if (assignment.passes().size() > 1) {
      place = "in the step " + failedPass.step() + ", ";
    }
    boolean isOutage = OutageException.isCauseOf(thrown);
    return new TaskFailure(
        attempt,
        verdict.blame(),
        place + verdict.message(),
        damagedOutput,
        isOutage ? true : null,
        null);
  }

  private TaskResult runInScratch() throws IOException {
    try (Scratch scratch = resources.newScratch(attempt)) {
      SavedRounds savedRounds =
          new SavedRounds(OutputFolder.of(assignment.jobOutput(), resources.stores()));
      SortSpace space = new SortSpace(memory, scratch, progress.counters(), null, destination());
      InputFetcher fetcher = new InputFetcher(assignment, clients, savedRounds, space);
      PassChain passes = new PassChain(assignment, services, resources, clients, fetcher, space);
      try {
        Optional<Run> run = passes.run();
        if (run.isPresent() && !run.get().wasStreamed()) {
          keep(run.get(), savedRounds, scratch);
        }
        return passes.result(run);
      } catch (CorruptRunException e) {
        damagedOutput = fetcher.sourceOf(e.segment()).orElse(null);
        throw e;
      } catch (IOException | UncheckedIOException e) {
        resources.failIfDiskIsFull();
        throw e;
      } finally {
        failedPass = passes.current();
      }
    }
  }

  /** Output that goes to the store, for a later round or run, needs a file. */
  private @Nullable RunDestination destination() {
    return assignment.isSaved() || assignment.keptBy() != null
        ? null
        : clients.shuffle().destinationOf(attempt).orElse(null);
  }

  private void keep(Run run, SavedRounds savedRounds, Scratch scratch) throws IOException {
    if (assignment.isSaved()) {
      savedRounds.write(
          services.registerOrAbort(savedRounds.begin(attempt), savedRounds.output().store()),
          run.file(),
          scratch);
    } else {
      clients.shuffle().publish(attempt, run.file());
    }
  }

  private final class Services implements PassChain.Attempt {
    @Override
    public ProgramSource program(String name) throws IOException {
      ProgramSource source = Transfers.await(() -> resources.program(name));
      requireWanted(
          source.versions().isEmpty()
              || clients.coordination().pin(new FetchedProgram(attempt, source.versions())));
      return source;
    }

    @Override
    public void register(Upload upload) throws IOException {
      // The answer waits for the journal, and so for the store. The heartbeat notices a coordinator
      // that is gone.
      Operation<Boolean> request =
          () -> clients.coordination().register(new OpenedUpload(attempt, upload));
      requireWanted(Transfers.await(() -> Backoff.retry(StoreRetries.LONG_TIMEOUT, request)));
    }

    @Override
    public void noteFetched() {
      progress.noteFetched();
    }

    private void requireWanted(boolean isWanted) throws IOException {
      if (!isWanted) {
        throw new IOException(attempt + " is no longer wanted");
      }
    }
  }
}
