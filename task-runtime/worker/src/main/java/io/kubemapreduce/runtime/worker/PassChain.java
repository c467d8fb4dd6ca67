package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.input.SkipLog;
import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.output.UploadRegistry;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.LoadedProgram;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.result.PairSink;
import io.kubemapreduce.runtime.engine.result.ResultForm;
import io.kubemapreduce.runtime.engine.result.ResultPart;
import io.kubemapreduce.runtime.engine.result.ResultReader;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.RunFile;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.counter.PassTotals;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.protocol.AssignedPass;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.KeptOutput;
import io.kubemapreduce.runtime.model.protocol.ResultFile;
import io.kubemapreduce.runtime.model.protocol.ShuffleInput;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs an attempt's passes. The last is begun first, and has the one before it run when it asks for
 * its input. By then it has said what it reads, so pairs that it leaves unchanged go straight into
 * its sorter.
 */
final class PassChain {
  /** What the passes need of their attempt. */
  interface Attempt extends UploadRegistry {
    /** Returns a program, once the coordinator has accepted its version. */
    ProgramSource program(String name) throws IOException;

    void noteFetched();
  }

  private final Assignment assignment;
  private final Attempt attempt;
  private final JobResources resources;
  private final WorkerClients clients;
  private final InputFetcher fetcher;
  private final SortSpace space;
  private final Counters counters;
  private final Map<ShuffleInput, ResultFiles.Copy> results = new HashMap<>();
  private final List<FinishedUpload> files = new ArrayList<>();
  private final List<PassTotals> totals = new ArrayList<>();

  /** With the counters at its start, this measures a pass from when it has its input. */
  private final Stopwatch working = Stopwatch.createUnstarted();

  private CounterValues atStart = CounterValues.NONE;
  private @Nullable Distance locality;
  private @Nullable KeptOutput kept;
  private volatile Pass current;

  PassChain(
      Assignment assignment,
      Attempt attempt,
      JobResources resources,
      WorkerClients clients,
      InputFetcher fetcher,
      SortSpace space) {
    this.assignment = assignment;
    this.attempt = attempt;
    this.resources = resources;
    this.clients = clients;
    this.fetcher = fetcher;
    this.space = space;
    counters = space.counters();
    current = assignment.passes().get(0).pass();
  }

  /** Returns what the last pass has made for other tasks. */
  Optional<Run> run() throws IOException {
    for (AssignedPass work : assignment.passes()) {
      for (ResultFile file : work.files()) {
        if (!results.containsKey(file.parts())) {
          results.put(
              file.parts(),
              clients.resultFiles().fetch(file, fetcher, resources.scratch(), counters));
        }
      }
    }
    return run(assignment.passes().size() - 1, null);
  }

  /** Returns the pass that is running, or that has failed. */
  Pass current() {
    return current;
  }

  /** Takes what {@link #run()} has returned. */
  TaskResult result(Optional<Run> run) {
    long inputDigest =
        results.values().stream().mapToLong(ResultFiles.Copy::digest).sum()
            + (assignment.shuffleInput() == null ? 0 : fetcher.digestOf(assignment.shuffleInput()));
    return new TaskResult(
        assignment.attempt(),
        counters.snapshot(),
        locality,
        inputDigest,
        run.map(Run::digest).orElse(0L),
        run.map(Run::bytes).orElse(0L),
        counters.heavyKeys(),
        files,
        current.isNamed() ? totals : null,
        kept);
  }

  private Optional<Run> run(int index, @Nullable PairSink next) throws IOException {
    AssignedPass work = assignment.passes().get(index);
    begin(work.pass());
    PassRunner runner = new PassRunner(assignment, work, resources, attempt, space);
    ResultPart part = index == 0 ? this::fetchPart : new EarlierPass(index - 1);
    Map<String, Path> resultFiles =
        work.files().stream()
            .collect(
                Collectors.toMap(
                    ResultFile::name, file -> requireNonNull(results.get(file.parts())).file()));
    PassRunner.Outcome outcome =
        switch (work.pass().kind()) {
          case MAP ->
              assignment.split() == null
                  ? runner.run(
                      attempt.program(work.program()),
                      resultFiles,
                      next,
                      (program, context) ->
                          map(program.program(), context, new ResultReader(part, counters)))
                  : mapSplit(runner, resultFiles);
          case REDUCE ->
              runner.run(
                  attempt.program(work.program()),
                  resultFiles,
                  next,
                  (program, context) -> reduce(program.program(), context));
          case PUBLISH -> runner.publish(part);
        };
    files.addAll(outcome.files());
    outcome.files().forEach(file -> counters.add(EngineCounter.BYTES_WRITTEN, file.size()));
    totals.add(
        PassTotals.between(
            atStart,
            counters.snapshot(),
            outcome.run().map(Run::bytes).orElse(next == null ? 0 : next.bytes()),
            working.elapsed().toMillis()));
    return outcome.run();
  }

  private void begin(Pass pass) {
    current = pass;
    atStart = counters.snapshot();
    working.reset().start();
  }

  private PassRunner.Outcome mapSplit(PassRunner runner, Map<String, Path> resultFiles)
      throws IOException {
    AssignedPass work = runner.work();
    ProgramSource source = attempt.program(work.program());
    noteFetched();
    Operation<PassRunner.Outcome> mapping =
        () -> {
          List<FinishedUpload> made = new ArrayList<>();
          PassRunner.Outcome outcome =
              runner.run(
                  source,
                  resultFiles,
                  null,
                  (program, context) -> mapSplit(runner, program, context, made::add));
          made.addAll(outcome.files());
          return new PassRunner.Outcome(outcome.run(), made);
        };
    if (assignment.keptBy() == null) {
      return mapping.run();
    }
    Map<String, String> resultDigests = new TreeMap<>();
    for (ResultFile file : work.files()) {
      resultDigests.put(file.name(), requireNonNull(results.get(file.parts())).contentDigest());
    }
    MapKeeper keeper =
        new MapKeeper(
            assignment,
            Json.digest(source.filesDigest(), resultDigests),
            source.rootsOf(work.pass().input()),
            resources.stores(),
            attempt,
            space);
    PassRunner.Outcome outcome = keeper.reuseOr(mapping);
    kept = keeper.outcome();
    return outcome;
  }

  private Optional<Run> mapSplit(
      PassRunner runner,
      LoadedProgram loaded,
      AttemptContext context,
      Consumer<FinishedUpload> skipList)
      throws IOException {
    Split split = requireNonNull(assignment.split());
    InputOptions options = context.inputOptions();
    InputOpener opener = new InputOpener(resources.stores(), clients.nodeFiles(), counters);
    if (options.cache()) {
      opener.useCachesOf(split.holders());
    }
    try (SkipLog skipped = new SkipLog(options.skip(), counters, () -> openSkipList(runner))) {
      Optional<Run> run =
          map(
              loaded.program(),
              context,
              new SplitReader(split, opener, counters, loaded.classes(), skipped));
      locality = opener.locality(split);
      skipped.finish().ifPresent(skipList);
      return run;
    }
  }

  /** It goes to the job's output, since the step may have none. */
  private UploadStream openSkipList(PassRunner runner) throws IOException {
    return runner
        .targetIn(OutputFolder.of(assignment.jobOutput(), resources.stores()))
        .open(SkipLog.FOLDER + "/" + assignment.taskName() + ".jsonl");
  }

  private static Optional<Run> map(Program program, AttemptContext context, MapInput input)
      throws IOException {
    try (input) {
      if (context.work().pass().sink() instanceof Sink.Shuffle) {
        return Optional.of(program.map(context, input));
      }
      program.mapOnly(context, input);
      return Optional.empty();
    }
  }

  private Optional<Run> reduce(Program program, AttemptContext context) throws IOException {
    try (RecordCursor records =
        new ReduceInput(assignment, fetcher, context.space().merger())
            .open(resources.knownRanges(), program.keys())) {
      noteFetched();
      program.reduce(context, records);
      return Optional.empty();
    }
  }

  private Segment fetchPart(ResultForm form) throws IOException {
    Segment part =
        fetcher
            .fetch(requireNonNull(assignment.shuffleInput()), Slice.of(form.partition()))
            .get(0)
            .segment();
    noteFetched();
    return part;
  }

  private void noteFetched() {
    attempt.noteFetched();
    working.reset().start();
  }

  /** The result of a pass that has yet to run. */
  private final class EarlierPass implements ResultPart {
    private final int index;

    EarlierPass(int index) {
      this.index = index;
    }

    @Override
    public Segment fetch(ResultForm form) throws IOException {
      return RunFile.segment(runNow(null).orElseThrow().file(), form.partition());
    }

    @Override
    public Optional<Segment> fetchOrPour(PairSink sink) throws IOException {
      Optional<Run> run = runNow(sink);
      return run.isEmpty()
          ? Optional.empty()
          : Optional.of(RunFile.segment(run.get().file(), ResultForm.PAIRS.partition()));
    }

    private Optional<Run> runNow(@Nullable PairSink sink) throws IOException {
      Pass reader = current;
      ClassLoader readersClasses = Thread.currentThread().getContextClassLoader();
      try {
        Optional<Run> run = run(index, sink);
        begin(reader);
        return run;
      } finally {
        Thread.currentThread().setContextClassLoader(readersClasses);
        if (sink != null && sink.hasFailed()) {
          current = reader;
        }
      }
    }
  }
}
