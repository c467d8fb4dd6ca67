package io.kubemapreduce.runtime.engine.program.script;

import com.google.common.util.concurrent.Uninterruptibles;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.Workspace;
import io.kubemapreduce.runtime.engine.program.Workspaces;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a command. Each of its three streams has a thread, so none can block another. */
final class Script {
  private static final Logger LOG = LoggerFactory.getLogger(Script.class);
  private static final long WATCH_MILLIS = 400;

  /** A shell's status for a command that SIGPIPE ended. */
  private static final int BROKEN_PIPE = 141;

  private static final int KILLED = 137;

  /** The shell's status for a command that does not exist. */
  private static final int NOT_FOUND = 127;

  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

  private final String commandName;
  private final String command;
  private final AttemptContext context;
  private final Workspaces workspaces;
  private final OutputDirectory files;
  private final ErrorLog errors;
  private final CountDownLatch errorsEnded = new CountDownLatch(1);

  /** Takes what messages call the command, such as "mapper". */
  Script(
      String commandName,
      String command,
      AttemptContext context,
      Workspaces workspaces,
      OutputDirectory files) {
    this.commandName = commandName;
    this.command = command;
    this.context = context;
    this.workspaces = workspaces;
    this.files = files;
    errors = new ErrorLog(context.counters());
  }

  void run(Feeder input, LineSink output) throws IOException {
    run(null, input, output);
  }

  /** Takes the location of the file that all of the input is from, if there is one. */
  void run(@Nullable String inputFile, Feeder input, LineSink output) throws IOException {
    try (Workspace workspace = workspaces.take(context)) {
      runIn(workspace, inputFile, input, output);
      files.collect(commandName, workspace.output());
    }
  }

  private void runIn(Workspace workspace, @Nullable String inputFile, Feeder input, LineSink output)
      throws IOException {
    ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons(commandName));
    try (Shell shell =
            new Shell(
                command,
                workspace.directory(),
                ScriptEnvironment.of(context, workspace, inputFile));
        OutputWatch watch = new OutputWatch(commandName, shell, context)) {
      Process process = shell.process();
      CompletionService<Boolean> pumps = new ExecutorCompletionService<>(threads);
      List<Future<Boolean>> running =
          List.of(
              pumps.submit(() -> drainErrors(process.getErrorStream())),
              pumps.submit(() -> feed(input, shell)),
              pumps.submit(() -> collect(shell, output)));
      for (int i = 0; i < running.size(); i++) {
        awaitNext(pumps, watch);
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    } finally {
      threads.shutdownNow();
      // A pump that is still at work would write into sort memory that the next attempt is given.
      if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, STOP_TIMEOUT)) {
        LOG.warn("The {}'s streams did not close in time", commandName);
      }
    }
  }

  private static void awaitNext(CompletionService<Boolean> pumps, OutputWatch watch)
      throws IOException, InterruptedException {
    Future<Boolean> ended;
    while ((ended = pumps.poll(WATCH_MILLIS, TimeUnit.MILLISECONDS)) == null) {
      watch.check();
    }
    Threads.await(ended);
  }

  private boolean drainErrors(InputStream stderr) throws IOException {
    errors.drain(stderr);
    errorsEnded.countDown();
    return true;
  }

  private static boolean feed(Feeder input, Shell shell) throws IOException {
    input.feed(shell);
    return true;
  }

  private boolean collect(Shell shell, LineSink output) throws IOException, InterruptedException {
    OutputLines lines = new OutputLines(commandName, context, output);
    lines.readAll(new UnhurriedStream(shell.process().getInputStream()));
    int status = shell.finish(errorsEnded);
    if (status != 0) {
      errorsEnded.await();
      throw new ProgramException(
          "the " + commandName + " exited with status " + status + explain(status));
    }
    lines.finish();
    return true;
  }

  private String explain(int status) {
    if (status == KILLED) {
      return ", as when it is killed for want of memory; raise spec.%s.resources.limits.memory"
          .formatted(context.attempt().task().role().label());
    }
    String lastLines = errors.lastLines();
    String ending = lastLines.isEmpty() ? "" : "; its standard error ended with: " + lastLines;
    if (status == BROKEN_PIPE) {
      return ", as when SIGPIPE cuts it short; if a pipeline is meant to stop early, write { sort | head || test $? = 141; }"
          + ending;
    }
    if (status == NOT_FOUND) {
      return ", as when a command is not found; a script must be listed in files" + ending;
    }
    if (!ending.isEmpty()) {
      return ending;
    }
    return status == 1
        ? " and printed no error, as grep does when it finds nothing; to allow that, write { grep PATTERN || test $? = 1; }"
        : " and printed no error";
  }
}
