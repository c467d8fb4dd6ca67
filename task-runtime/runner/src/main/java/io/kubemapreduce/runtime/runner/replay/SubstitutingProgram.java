package io.kubemapreduce.runtime.runner.replay;

import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.LoadedProgram;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.ProgramLoader;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.KeyOrder;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A program that gets other input, unknown to the worker that runs it. */
record SubstitutingProgram(Program program, Substitute substitute) implements Program {
  static ProgramLoader around(ProgramLoader loader, Substitute substitute) {
    return name -> {
      ProgramSource source = loader.load(name);
      return new ProgramSource() {
        @Override
        public LoadedProgram open(AttemptId attempt, Scratch scratch, Consumer<Closeable> atEnd)
            throws IOException {
          LoadedProgram own = source.open(attempt, scratch, atEnd);
          return new LoadedProgram(
              new SubstitutingProgram(own.program(), substitute),
              own.settings(),
              own.files(),
              own.classes());
        }

        @Override
        public void giveBack(AttemptId attempt, LoadedProgram program) throws IOException {
          source.giveBack(attempt, program);
        }
      };
    };
  }

  @Override
  public Run map(AttemptContext context, MapInput real) throws IOException {
    try (MapInput input = substitute.forMap(real)) {
      return program.map(context, input);
    }
  }

  @Override
  public void mapOnly(AttemptContext context, MapInput real) throws IOException {
    try (MapInput input = substitute.forMap(real)) {
      program.mapOnly(context, input);
    }
  }

  @Override
  public void reduce(AttemptContext context, RecordCursor real) throws IOException {
    try (RecordCursor records = substitute.forReduce(real)) {
      program.reduce(context, records);
    }
  }

  @Override
  public @Nullable KeyOrder newKeyOrder() {
    return program.newKeyOrder();
  }

  @Override
  public KeyGrouper keys() {
    return program.keys();
  }
}
