package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.attempt.UserClasses;
import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.output.OutputFormat;
import io.kubemapreduce.runtime.engine.output.TaskOutput;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.Program;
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
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One attempt at a map or a reduce task, from its input to its result. */
public final class AttemptRunner {
  private final Assignment assignment;
  private final AttemptId attempt;
  private final JobResources job;
  private final WorkerClients links;
  private final SortMemory memory;
  private final Counters counters = new Counters();
  private final Transfers transfers = new Transfers();
  private volatile boolean needsMaps;
  private volatile @Nullable AttemptId damagedOutput;

  public AttemptRunner(
      Assignment assignment, JobResources job, WorkerClients links, SortMemory memory) {
    this.assignment = assignment;
    this.job = job;
    this.links = links;
    this.memory = memory;
    attempt = assignment.attempt();
    needsMaps = !attempt.task().isMap();
  }

  public TaskResult run() throws IOException {
    return transfers.within(
        () -> {
          Map<String, String> versions = Transfers.await(job::fetch);
          if (!versions.isEmpty()
              && !links.coordination().pin(new FetchedProgram(attempt, versions))) {
            throw unwanted();
          }
          LoadedProgram program = job.borrow(attempt.task().role());
          TaskResult result = run(program);
          job.giveBack(attempt.task().role(), program);
          return result;
        });
  }

  private TaskResult run(LoadedProgram loaded) throws IOException {
    try (Scratch scratch = job.newScratch(attempt);
        Closer opened = Closer.create()) {
      Program program = loaded.source().open(attempt, scratch, opened::register);
      try (TaskOutput output =
          new TaskOutput(
              job.output(),
              new OutputFormat(job.spec().requiredOutput(), loaded.classes()),
              attempt.task(),
              this::register,
              scratch,
              counters)) {
        AttemptContext context =
            new AttemptContext(
                attempt,
                assignment.maps(),
                job.spec(),
                job.files(),
                new SortSpace(memory, scratch, counters, program.newKeyOrder()),
                output,
                job.trial());
        Split split = assignment.split();
        return split != null
            ? map(program, loaded.classes(), context, split)
            : reduce(program, context);
      }
    }
  }

  Heartbeat heartbeat() {
    long progressMark = counters.progressMark() + transfers.progressMark();
    return new Heartbeat(attempt, progressMark, needsMaps, counters.status());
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
    return thrown instanceof IOException
        ? failure(TaskFailure.Blame.INFRASTRUCTURE, Causes.describe(thrown))
        : failure(TaskFailure.Blame.PROGRAM, thrown.toString());
  }

  private TaskFailure failure(TaskFailure.Blame blame, String message) {
    return new TaskFailure(attempt, blame, message, damagedOutput);
  }

  private TaskResult map(Program program, UserClasses classes, AttemptContext context, Split split)
      throws IOException {
    InputOpener opener = new InputOpener(job.stores(), links.nodeFiles(), counters);
    if (job.spec().cachesInput()) {
      opener.useCachesOf(split.holders());
    }
    try (SplitReader input =
        new SplitReader(split, opener, counters, classes, job.trial().sampleBytes())) {
      if (context.partitions() == 0) {
        program.mapOnly(context, input);
        return result(context, opener.locality(split), 0, 0);
      }
      Run run = program.map(context, input);
      links.shuffle().publish(attempt, run.file());
      return result(context, opener.locality(split), run.digest(), run.bytes());
    }
  }

  private TaskResult reduce(Program program, AttemptContext context) throws IOException {
    ReduceInput input = new ReduceInput(assignment, links, context.space());
    try (RecordCursor records = input.open(job)) {
      needsMaps = false;
      program.reduce(context, records);
      return result(context, null, input.digest(), 0);
    } catch (CorruptRunException e) {
      damagedOutput = input.sourceOf(e.segment()).orElse(null);
      throw e;
    }
  }

  private TaskResult result(
      AttemptContext context, @Nullable Distance locality, long digest, long shuffleBytes)
      throws IOException {
    List<FinishedUpload> files = context.output().finish();
    return new TaskResult(
        attempt, counters.snapshot(), locality, digest, shuffleBytes, counters.heavyKeys(), files);
  }

  private void register(Upload upload) throws IOException {
    if (!links.coordination().register(new OpenedUpload(attempt, upload))) {
      throw unwanted();
    }
  }

  private IOException unwanted() {
    return new IOException(attempt + " is no longer wanted");
  }
}
