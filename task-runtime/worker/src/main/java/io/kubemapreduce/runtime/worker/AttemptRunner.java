package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.output.UploadRegistry;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.LoadedProgram;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.result.ResultForm;
import io.kubemapreduce.runtime.engine.result.ResultPart;
import io.kubemapreduce.runtime.engine.result.ResultReader;
import io.kubemapreduce.runtime.engine.sort.CorruptRunException;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.RunFile;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.engine.sort.SortMemory;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.counter.PassTotals;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.protocol.AssignedPass;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.ResultFile;
import io.kubemapreduce.runtime.model.protocol.ShuffleInput;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.SavedRounds;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One attempt at a task, from its input through its passes to its result. */
public final class AttemptRunner {
  private final Assignment assignment;
  private final AttemptId attempt;
  private final JobResources resources;
  private final WorkerClients clients;
  private final SortMemory memory;
  private final AttemptProgress progress;
  private final Counters counters;
  private final List<FinishedUpload> files = new ArrayList<>();
  private final List<PassTotals> totals = new ArrayList<>();

  /** Times the present pass, from when it has its input. */
  private final Stopwatch working = Stopwatch.createUnstarted();

  private @Nullable Distance locality;
  private volatile Pass pass;
  private volatile @Nullable AttemptId damagedOutput;

  public AttemptRunner(
      Assignment assignment, JobResources resources, WorkerClients clients, SortMemory memory) {
    this.assignment = assignment;
    this.resources = resources;
    this.clients = clients;
    this.memory = memory;
    attempt = assignment.attempt();
    pass = assignment.passes().get(0).pass();
    progress = new AttemptProgress(assignment);
    counters = progress.counters();
  }

  public TaskResult run() throws IOException {
    return progress.watch(this::runInScratch);
  }

  Heartbeat heartbeat() {
    return progress.heartbeat();
  }

  /**
   * Says whose fault it is that {@link #run} threw. The coordinator names the task's steps before a
   * clause, but not before a whole sentence.
   */
  public TaskFailure failure(Throwable thrown) {
    Failures.Verdict verdict = Failures.judge(thrown, attempt.task().role());
    String place = "";
    if (verdict.blame() == TaskFailure.Blame.JOB && pass.isNamed()) {
      int round = attempt.stage().round();
      place =
          "The step " + pass.step() + " failed" + (round == 0 ? ". " : " in round " + round + ". ");
    } else if (assignment.passes().size() > 1) {
      place = "in the step " + pass.step() + ", ";
    }
    return new TaskFailure(attempt, verdict.blame(), place + verdict.message(), damagedOutput);
  }

  private TaskResult runInScratch() throws IOException {
    try (Scratch scratch = resources.newScratch(attempt)) {
      SavedRounds savedRounds =
          new SavedRounds(OutputFolder.of(assignment.jobOutput(), resources.stores()));
      InputFetcher fetcher = new InputFetcher(assignment, clients, savedRounds, scratch, counters);
      try {
        Map<ShuffleInput, ResultFiles.Copy> results = fetchResults(fetcher);
        Optional<Run> run = Optional.empty();
        for (AssignedPass work : assignment.passes()) {
          run = runPass(work, run, results, fetcher, scratch);
        }
        if (run.isPresent()) {
          keep(run.get(), savedRounds, scratch);
        }
        long inputDigest =
            results.values().stream().mapToLong(ResultFiles.Copy::digest).sum()
                + (assignment.shuffleInput() == null
                    ? 0
                    : fetcher.digestOf(assignment.shuffleInput()));
        return new TaskResult(
            attempt,
            counters.snapshot(),
            locality,
            inputDigest,
            run.map(Run::digest).orElse(0L),
            run.map(Run::bytes).orElse(0L),
            counters.heavyKeys(),
            files,
            pass.isNamed() ? totals : null);
      } catch (CorruptRunException e) {
        damagedOutput = fetcher.sourceOf(e.segment()).orElse(null);
        throw e;
      }
    }
  }

  private Map<ShuffleInput, ResultFiles.Copy> fetchResults(InputFetcher fetcher)
      throws IOException {
    Map<ShuffleInput, ResultFiles.Copy> results = new HashMap<>();
    for (AssignedPass work : assignment.passes()) {
      for (ResultFile file : work.files()) {
        if (!results.containsKey(file.parts())) {
          results.put(
              file.parts(),
              clients.resultFiles().fetch(file, fetcher, resources.scratch(), counters));
        }
      }
    }
    return results;
  }

  /** Takes what the pass before has made, if there was one. */
  private Optional<Run> runPass(
      AssignedPass work,
      Optional<Run> before,
      Map<ShuffleInput, ResultFiles.Copy> results,
      InputFetcher fetcher,
      Scratch scratch)
      throws IOException {
    pass = work.pass();
    working.reset().start();
    CounterValues atStart = counters.snapshot();
    PassRunner runner =
        new PassRunner(
            assignment, work, resources, this::register, new SortSpace(memory, scratch, counters));
    ResultPart part =
        form ->
            before.isPresent()
                ? RunFile.segment(before.get().file(), form.partition())
                : fetchPart(form, fetcher);
    Map<String, Path> resultFiles =
        work.files().stream()
            .collect(
                Collectors.toMap(
                    ResultFile::name, file -> requireNonNull(results.get(file.parts())).file()));
    PassRunner.Outcome outcome =
        switch (pass.kind()) {
          case MAP ->
              runner.run(pin(work), resultFiles, (program, context) -> map(program, context, part));
          case REDUCE ->
              runner.run(
                  pin(work),
                  resultFiles,
                  (program, context) -> reduce(program.program(), context, fetcher));
          case PUBLISH -> runner.publish(part);
        };
    files.addAll(outcome.files());
    outcome.files().forEach(file -> counters.add(EngineCounter.BYTES_WRITTEN, file.size()));
    totals.add(
        PassTotals.between(
            atStart,
            counters.snapshot(),
            outcome.run().map(Run::bytes).orElse(0L),
            working.elapsed().toMillis()));
    return outcome.run();
  }

  private ProgramSource pin(AssignedPass work) throws IOException {
    ProgramSource source = Transfers.await(() -> resources.program(work.program()));
    if (!source.versions().isEmpty()
        && !clients.coordination().pin(new FetchedProgram(attempt, source.versions()))) {
      throw unwanted();
    }
    return source;
  }

  private Optional<Run> map(LoadedProgram loaded, AttemptContext context, ResultPart part)
      throws IOException {
    Split split = assignment.split();
    if (split == null) {
      return map(loaded.program(), context, new ResultReader(part, counters));
    }
    noteFetched();
    InputOptions options = context.inputOptions();
    InputOpener opener = new InputOpener(resources.stores(), clients.nodeFiles(), counters);
    if (options.cache()) {
      opener.useCachesOf(split.holders());
    }
    Optional<Run> run =
        map(
            loaded.program(),
            context,
            new SplitReader(split, opener, counters, loaded.classes(), options.sampleBytes()));
    locality = opener.locality(split);
    return run;
  }

  private Optional<Run> map(Program program, AttemptContext context, MapInput input)
      throws IOException {
    try (input) {
      if (pass.sink() instanceof Sink.Shuffle) {
        return Optional.of(program.map(context, input));
      }
      program.mapOnly(context, input);
      return Optional.empty();
    }
  }

  private Optional<Run> reduce(Program program, AttemptContext context, InputFetcher fetcher)
      throws IOException {
    try (RecordCursor records =
        new ReduceInput(assignment, fetcher, context.space().merger())
            .open(resources.knownRanges(), program.keys())) {
      noteFetched();
      program.reduce(context, records);
      return Optional.empty();
    }
  }

  private Segment fetchPart(ResultForm form, InputFetcher fetcher) throws IOException {
    Segment part =
        fetcher
            .fetch(requireNonNull(assignment.shuffleInput()), Slice.of(form.partition()))
            .get(0)
            .segment();
    noteFetched();
    return part;
  }

  private void noteFetched() {
    progress.noteFetched();
    working.reset().start();
  }

  private void keep(Run run, SavedRounds savedRounds, Scratch scratch) throws IOException {
    if (assignment.isSaved()) {
      UploadRegistry registry = this::register;
      savedRounds.write(
          registry.registerOrAbort(savedRounds.begin(attempt), savedRounds.output().store()),
          run.file(),
          scratch);
    } else {
      clients.shuffle().publish(attempt, run.file());
    }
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
