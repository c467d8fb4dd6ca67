package io.kubemapreduce.runtime.engine.program.script;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.Workspaces;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.SortedPartitions;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.Places;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The job {@code mapper | sort | combiner | sort | reducer}, of which only the mapper is needed.
 */
public final class ScriptProgram implements Program {
  private final Code.Script script;

  private final LineCodec codec;
  private final @Nullable Aggregator aggregator;
  private final Workspaces workspaces;

  public ScriptProgram(Code.Script script, Workspaces workspaces) {
    this.script = script;
    this.workspaces = workspaces;
    codec = new LineCodec(script);
    aggregator = script.aggregate() == null ? null : new Aggregator(script.aggregate(), codec);
  }

  @Override
  public Run map(AttemptContext context, MapInput input) throws IOException {
    String combiner = script.combiner();
    int passes = combiner == null ? 0 : context.settings().combinerPasses();
    ExternalSorter mapped = newSorter(context, passes);
    runMapper(
        context,
        input,
        aggregator != null
            ? aggregator.into(mapped, !context.inputOptions().columns().isEmpty())
            : sortingInto(mapped));
    if (combiner == null || passes == 0) {
      return mapped.finishMapOutput();
    }
    ExternalSorter sorter = mapped;
    for (int left = passes - 1; left >= 0; left--) {
      sorter = combine(combiner, sorter, left, context);
    }
    mapped.countAsMapOutput();
    return sorter.finish();
  }

  @Override
  public void mapOnly(AttemptContext context, MapInput input) throws IOException {
    runMapper(context, input, new ScriptOutput(context, script));
  }

  @Override
  public void reduce(AttemptContext context, RecordCursor records) throws IOException {
    ScriptOutput output = new ScriptOutput(context, script);
    ReduceLines lines = new ReduceLines(records, codec, context.counters());
    if (aggregator != null) {
      new AggregateReducer(aggregator, codec, records, context.counters()).reduceInto(output);
    } else if (script.reducer() != null) {
      runReducer(script.reducer(), context, lines, output);
    } else {
      for (ByteSink line = new ByteSink(); lines.appendNext(line); line.clear()) {
        try {
          output.accept(line.array(), 0, line.length());
        } catch (FatalException | ProgramException e) {
          throw Places.add(e, "the key " + lines.key());
        }
      }
    }
  }

  /**
   * An aggregate has its values apart from its keys or, to count distinct ones, needs them in order
   * across the inputs.
   */
  @Override
  public KeyGrouper keys() {
    return aggregator == null ? codec::keyLength : KeyGrouper.WHOLE_KEY;
  }

  private void runReducer(
      String command, AttemptContext context, ReduceLines lines, LineSink output)
      throws IOException {
    ReducerFeeder feeder = new ReducerFeeder(lines, context.assignment().isLastRetry());
    LineSink quoting =
        (bytes, start, length) -> {
          try {
            output.accept(bytes, start, length);
          } catch (FatalException | ProgramException e) {
            throw Places.add(e, "its output line " + Quotes.of(bytes, start, length));
          }
        };
    try {
      new Script("reducer", command, context, workspaces, new OutputDirectory(context, false))
          .run(feeder, quoting);
    } catch (ProgramException e) {
      throw e.at(feeder.place());
    }
  }

  private void runMapper(AttemptContext context, MapInput input, LineSink output)
      throws IOException {
    InputOptions options = context.inputOptions();
    input.readAs(InputFormat.of(options, requireNonNullElse(options.format(), InputFormat.TEXT)));
    String mapper = script.mappers().get(context.input());
    OutputDirectory files = new OutputDirectory(context, false);
    if (!script.perFile()) {
      new Script("mapper", mapper, context, workspaces, files)
          .run(linesOf(input, input::next), output);
      return;
    }
    for (boolean isFirst = true; input.nextFile(); isFirst = false) {
      String file = input.file().orElseThrow();
      context.counters().add(EngineCounter.MAPPER_PROCESSES, 1);
      // A failed task is named with its first file only.
      new Script(isFirst ? "mapper" : "mapper of " + file, mapper, context, workspaces, files)
          .run(file, linesOf(input, input::nextInFile), output);
    }
  }

  /** A script may print any keys in any order, so only what the last one prints is partitioned. */
  private ExternalSorter newSorter(AttemptContext context, int passesLeft) {
    return passesLeft == 0
        ? context.newSorter(codec, codec, aggregator)
        : ExternalSorter.forCombiner(context.space(), 1, codec);
  }

  /** Returns the sorter that has what the combiner printed. */
  private ExternalSorter combine(
      String command, ExternalSorter input, int passesLeft, AttemptContext context)
      throws IOException {
    try (SortedPartitions sorted = input.finishUnwritten();
        RecordCursor records = sorted.open(0)) {
      LineSource lines =
          out -> {
            boolean more = records.next();
            if (more) {
              codec.decode(records.bytes(), records.keyStart(), records.keyLength(), out);
              context.counters().add(EngineCounter.COMBINE_INPUT_RECORDS, 1);
            }
            return more;
          };
      ExternalSorter output = newSorter(context, passesLeft);
      LineSink printed = sortingInto(output);
      new Script("combiner", command, context, workspaces, new OutputDirectory(context, true))
          .run(
              Feeder.of(lines),
              (bytes, start, length) -> {
                printed.accept(bytes, start, length);
                context.counters().add(EngineCounter.COMBINE_OUTPUT_RECORDS, 1);
              });
      return output;
    }
  }

  private static Feeder linesOf(MapInput input, Operation<Boolean> advance) {
    return Feeder.of(
        out -> {
          boolean more = advance.run();
          if (more) {
            input.record().writeLine(out);
          }
          return more;
        });
  }

  private LineSink sortingInto(ExternalSorter sorter) {
    return (bytes, start, length) -> {
      if (length > Bytes.LARGE_RECORD_BYTES && codec.tryEncodeInPlace(bytes, start, length)) {
        sorter.add(bytes, start, length, 0);
        return;
      }
      ByteSink record = sorter.batch().begin();
      codec.encode(bytes, start, length, record);
      sorter.batch().end(record.length());
    };
  }
}
