package io.kubemapreduce.runtime.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.crds.job.StreamingSpec;
import io.kubemapreduce.runtime.input.SplitReader;
import io.kubemapreduce.runtime.output.TaskOutput;
import io.kubemapreduce.runtime.program.AttemptContext;
import io.kubemapreduce.runtime.program.Program;
import io.kubemapreduce.runtime.sort.ExternalSorter;
import io.kubemapreduce.runtime.sort.Merger;
import io.kubemapreduce.runtime.sort.RecordCursor;
import io.kubemapreduce.runtime.sort.Run;
import io.kubemapreduce.runtime.sort.RunFile;
import io.kubemapreduce.runtime.task.Tally;
import java.io.IOException;
import java.util.List;

/**
 * The job {@code mapper | sort | combiner | sort | reducer}, of which only the mapper is needed.
 */
public final class ScriptProgram implements Program {
  private final StreamingSpec spec;

  public ScriptProgram(StreamingSpec spec) {
    this.spec = spec;
  }

  @Override
  public Run map(AttemptContext context, SplitReader input) throws IOException {
    String combiner = spec.combiner();
    int partitions = combiner == null ? context.partitions() : 1;
    ExternalSorter mapped =
        new ExternalSorter(context.space(), partitions, LineCodec::partition, null);
    new Script("mapper", spec.mapper(), context).run(linesOf(input), sortingInto(mapped));
    Run run = mapped.finishMapOutput();
    return combiner == null ? run : combine(combiner, run, context);
  }

  @Override
  public void mapOnly(AttemptContext context, SplitReader input, TaskOutput output)
      throws IOException {
    new Script("mapper", spec.mapper(), context).run(linesOf(input), output::writeLine);
  }

  @Override
  public void reduce(AttemptContext context, RecordCursor records, TaskOutput output)
      throws IOException {
    LineSource lines = new ReduceLines(records, context.counters());
    if (spec.reducer() != null) {
      new Script("reducer", spec.reducer(), context).run(lines, output::writeLine);
      return;
    }
    for (ByteSink line = new ByteSink(); lines.appendNext(line); line.clear()) {
      output.writeLine(line.array(), 0, line.length());
    }
  }

  /** A script may print any keys in any order, so what it prints is partitioned and sorted anew. */
  private static Run combine(String command, Run mapped, AttemptContext context)
      throws IOException {
    ExternalSorter sorter =
        new ExternalSorter(context.space(), context.partitions(), LineCodec::partition, null);
    try (RecordCursor records =
        new Merger(context.space().scratch(), context.counters())
            .merge(List.of(RunFile.segment(mapped.file(), 0)))) {
      LineSource lines =
          out -> {
            boolean more = records.next();
            if (more) {
              LineCodec.decode(records, out);
              context.counters().add(Tally.COMBINE_INPUT_RECORDS, 1);
            }
            return more;
          };
      new Script("combiner", command, context).run(lines, sortingInto(sorter));
    }
    Run combined = sorter.finish();
    context.counters().add(Tally.COMBINE_OUTPUT_RECORDS, combined.records());
    return combined;
  }

  private static LineSource linesOf(SplitReader input) {
    return out -> {
      boolean more = input.next();
      if (more) {
        input.record().writeLine(out);
      }
      return more;
    };
  }

  private static LineSink sortingInto(ExternalSorter sorter) {
    return (bytes, start, length) -> {
      LineCodec.encode(bytes, start, length);
      sorter.add(bytes, start, length, 0);
    };
  }
}
