package io.kubemapreduce.runtime.engine.program.java;

import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.output.PartFile;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.Workspaces;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.Optional;

/** A job's class. Each attempt gets an instance of its own. */
public final class JavaProgram implements Program {
  private final JobClassLoader loader;
  private final Constructor<? extends Job> constructor;
  private final Workspaces workspaces = new Workspaces();

  public JavaProgram(String className, JobClassLoader loader) {
    this.loader = loader;
    constructor = loader.constructor(className, Job.class, "spec.java.class");
  }

  @Override
  public Run map(AttemptContext context, SplitReader input) throws IOException {
    UserCode code = new UserCode(loader, input::place);
    try (JavaTaskContext task = new JavaTaskContext(context, input::file, code, workspaces)) {
      return code.call(() -> new JavaMapper<>(define(task), context, code).sort(input));
    }
  }

  @Override
  public void mapOnly(AttemptContext context, SplitReader input) throws IOException {
    PartFile output = context.output().main();
    UserCode code = new UserCode(loader, input::place);
    try (JavaTaskContext task = new JavaTaskContext(context, input::file, code, workspaces)) {
      code.run(() -> new JavaMapper<>(define(task), context, code).write(input, output));
    }
  }

  @Override
  public void reduce(AttemptContext context, RecordCursor records) throws IOException {
    PartFile output = context.output().main();
    UserCode code = new UserCode(loader, Optional::empty);
    try (JavaTaskContext task = new JavaTaskContext(context, Optional::empty, code, workspaces)) {
      code.run(
          () ->
              new JavaReducer<>(define(task), records, context.counters(), code)
                  .reduceInto(output));
    }
  }

  private Pipeline<?, ?> define(JavaTaskContext task) throws Exception {
    return constructor.newInstance().define(task);
  }
}
