package io.kubemapreduce.runtime.worker;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.output.OutputFormat;
import io.kubemapreduce.runtime.engine.output.TaskOutput;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.Culprit;
import io.kubemapreduce.runtime.engine.program.LoadedProgram;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.sort.CorruptRunException;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.SortMemory;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at a task, from its input to its result. */
public final class AttemptRunner {
  private static final int FRAMES_IN_MESSAGE = 8;

  private final Assignment assignment;
  private final AttemptId attempt;
  private final JobResources resources;
  private final WorkerClients clients;
  private final SortMemory memory;
  private final AttemptProgress progress;
  private final Counters counters;
  private volatile @Nullable AttemptId damagedOutput;

  public AttemptRunner(
      Assignment assignment, JobResources resources, WorkerClients clients, SortMemory memory) {
    this.assignment = assignment;
    this.resources = resources;
    this.clients = clients;
    this.memory = memory;
    attempt = assignment.attempt();
    progress = new AttemptProgress(assignment);
    counters = progress.counters();
  }

  public TaskResult run() throws IOException {
    return progress.watch(this::loadAndRun);
  }

  Heartbeat heartbeat() {
    return progress.heartbeat();
  }

  /** Says whose fault it is that {@link #run} threw. */
  public TaskFailure failure(Throwable thrown) {
    if (thrown instanceof FatalException) {
      return failure(TaskFailure.Blame.JOB, Causes.describe(thrown));
    }
    if (thrown instanceof ProgramException) {
      return failure(TaskFailure.Blame.PROGRAM, Causes.describe(thrown));
    }
    if (thrown instanceof OutOfMemoryError) {
      return failure(
          TaskFailure.Blame.PROGRAM,
          "it ran out of memory with a heap of %d MiB; raise spec.%s.resources.limits.memory (in a local run, -Xmx in JAVA_OPTS)"
              .formatted(Runtime.getRuntime().maxMemory() >> 20, attempt.task().role().label()));
    }
    if (thrown instanceof UncheckedIOException unchecked) {
      return failure(requireNonNull(unchecked.getCause()));
    }
    if (thrown instanceof IOException) {
      return failure(TaskFailure.Blame.INFRASTRUCTURE, Causes.describe(thrown));
    }
    if (Culprit.involvesProgram(thrown) && !Culprit.isEngine(thrown)) {
      return failure(TaskFailure.Blame.PROGRAM, thrown.toString());
    }
    String frames =
        Stream.of(thrown.getStackTrace())
            .limit(FRAMES_IN_MESSAGE)
            .map(frame -> "\n\tat " + frame)
            .collect(Collectors.joining());
    return failure(
        TaskFailure.Blame.ENGINE,
        "it met a bug in kube-mapreduce, not in the job's program; please report it: "
            + thrown
            + frames);
  }

  /** Returns the exception whose stack trace says more than the failure's message, if any does. */
  public static @Nullable Throwable traceOf(Throwable thrown) {
    if (thrown instanceof FatalException) {
      return null;
    }
    return thrown instanceof ProgramException || thrown instanceof IOException
        ? thrown.getCause()
        : thrown;
  }

  private TaskFailure failure(TaskFailure.Blame blame, String message) {
    return new TaskFailure(attempt, blame, message, damagedOutput);
  }

  private TaskResult loadAndRun() throws IOException {
    ProgramSource source = Transfers.await(() -> resources.program(assignment.program()));
    if (!source.versions().isEmpty()
        && !clients.coordination().pin(new FetchedProgram(attempt, source.versions()))) {
      throw unwanted();
    }
    LoadedProgram program;
    TaskResult result;
    try (Scratch scratch = resources.newScratch(attempt);
        Closer opened = Closer.create()) {
      program = source.open(attempt, scratch, opened::register);
      result = run(program, scratch);
    }
    source.giveBack(attempt, program);
    return result;
  }

  private TaskResult run(LoadedProgram loaded, Scratch scratch) throws IOException {
    OutputFolder folder = OutputFolder.of(assignment.output(), resources.stores());
    OutputFormat format = new OutputFormat(loaded.settings().output(), loaded.classes());
    try (TaskOutput output =
        new TaskOutput(folder, format, attempt.task(), this::register, scratch, counters)) {
      SortSpace space = new SortSpace(memory, scratch, counters, loaded.program().newKeyOrder());
      AttemptContext context =
          new AttemptContext(assignment, loaded.settings(), loaded.files(), space, output);
      Split split = assignment.split();
      return split != null ? map(loaded, context, split) : reduce(loaded.program(), context);
    }
  }

  private TaskResult map(LoadedProgram loaded, AttemptContext context, Split split)
      throws IOException {
    InputOptions options = loaded.settings().input();
    InputOpener opener = new InputOpener(resources.stores(), clients.nodeFiles(), counters);
    if (options.cache()) {
      opener.useCachesOf(split.holders());
    }
    try (SplitReader input =
        new SplitReader(split, opener, counters, loaded.classes(), options.sampleBytes())) {
      if (assignment.shuffleOutput() == null) {
        loaded.program().mapOnly(context, input);
        return result(context, opener.locality(split), 0, null);
      }
      Run run = loaded.program().map(context, input);
      clients.shuffle().publish(attempt, run.file());
      return result(context, opener.locality(split), 0, run);
    }
  }

  private TaskResult reduce(Program program, AttemptContext context) throws IOException {
    checkState(assignment.shuffleOutput() == null, "no program reduces into a shuffle");
    ReduceInput input = new ReduceInput(assignment, clients, context.space());
    try (RecordCursor records = input.open(resources.knownRanges())) {
      progress.noteFetched();
      program.reduce(context, records);
      return result(context, null, input.digest(), null);
    } catch (CorruptRunException e) {
      damagedOutput = input.sourceOf(e.segment()).orElse(null);
      throw e;
    }
  }

  private TaskResult result(
      AttemptContext context, @Nullable Distance locality, long inputDigest, @Nullable Run shuffled)
      throws IOException {
    List<FinishedUpload> files = context.output().finish();
    return new TaskResult(
        attempt,
        counters.snapshot(),
        locality,
        inputDigest,
        shuffled == null ? 0 : shuffled.digest(),
        shuffled == null ? 0 : shuffled.bytes(),
        counters.heavyKeys(),
        files);
  }

  private void register(Upload upload) throws IOException {
    if (!clients.coordination().register(new OpenedUpload(attempt, upload))) {
      throw unwanted();
    }
  }

  private IOException unwanted() {
    return new IOException(attempt + " is no longer wanted");
  }
}
