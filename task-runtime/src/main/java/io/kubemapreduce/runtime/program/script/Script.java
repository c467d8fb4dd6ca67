package io.kubemapreduce.runtime.program.script;

import com.google.common.util.concurrent.Uninterruptibles;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.input.LineScanner;
import io.kubemapreduce.runtime.program.AttemptContext;
import io.kubemapreduce.runtime.task.ProgramException;
import io.kubemapreduce.runtime.task.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a command. Each of its three streams has a thread, so none can block another. */
final class Script {
  private static final Logger LOG = LoggerFactory.getLogger(Script.class);
  private static final int FEED_BYTES = 64 << 10;
  private static final int MAX_LINE_BYTES = 1 << 30;

  /** A shell's status for a command that SIGPIPE ended, as the first of {@code sort | head} may. */
  private static final int BROKEN_PIPE = 141;

  private static final int KILLED = 137;

  private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

  private final String stage;
  private final String command;
  private final AttemptContext context;
  private final Map<String, String> variables;
  private final ErrorLog errors;

  /** Takes the stage's name in the spec, such as "mapper". */
  Script(String stage, String command, AttemptContext context, Map<String, String> variables) {
    this.variables = variables;
    this.stage = stage;
    this.command = command;
    this.context = context;
    errors = new ErrorLog(context.counters());
  }

  void run(LineSource input, LineSink output) throws IOException {
    ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons(stage));
    try (Shell shell = new Shell(command, context, variables)) {
      Process process = shell.process();
      CompletionService<Boolean> pumps = new ExecutorCompletionService<>(threads);
      Future<Boolean> errorsRead = pumps.submit(() -> errors.drain(process.getErrorStream()));
      List<Future<Boolean>> running =
          List.of(
              errorsRead,
              pumps.submit(() -> feed(input, process.getOutputStream())),
              pumps.submit(() -> collect(process, output, errorsRead)));
      for (int i = 0; i < running.size(); i++) {
        Threads.await(pumps.take());
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    } finally {
      threads.shutdownNow();
      // A pump that is still at work would write into sort memory that the next attempt is given.
      if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, STOP_PATIENCE)) {
        LOG.warn("The {}'s streams did not close in time", stage);
      }
    }
  }

  /**
   * Reads all of the input even if the script stops listening. Otherwise the counters, and whether
   * damaged input is noticed, would depend on how much a pipe happens to hold.
   */
  private static boolean feed(LineSource input, OutputStream stdin) throws IOException {
    ByteSink batch = new ByteSink();
    boolean isListening = true;
    boolean more = true;
    while (more) {
      batch.clear();
      while (batch.length() < FEED_BYTES && (more = input.appendNext(batch))) {
        batch.writeByte('\n');
      }
      isListening = isListening && offer(batch, stdin, !more);
    }
    return true;
  }

  private static boolean offer(ByteSink batch, OutputStream stdin, boolean isLast) {
    try {
      stdin.write(batch.array(), 0, batch.length());
      if (isLast) {
        stdin.close();
      }
      return true;
    } catch (IOException e) {
      // The script has closed its input. Its exit status says whether that is a fault.
      return false;
    }
  }

  private boolean collect(Process process, LineSink output, Future<?> errorsRead)
      throws IOException, InterruptedException {
    LineScanner lines =
        new LineScanner(new UnhurriedStream(process.getInputStream()), MAX_LINE_BYTES);
    while (lines.next()) {
      output.accept(lines.bytes(), lines.start(), lines.length());
    }
    int status = process.waitFor();
    if (status != 0 && status != BROKEN_PIPE) {
      Threads.await(errorsRead);
      throw new ProgramException(
          "the " + stage + " exited with status " + status + explain(status));
    }
    return true;
  }

  private String explain(int status) {
    if (status == KILLED) {
      return ", as when it is killed for want of memory; raise spec.%s.resources.limits.memory"
          .formatted(context.attempt().task().role().label());
    }
    String lastLines = errors.lastLines();
    if (!lastLines.isEmpty()) {
      return "; its standard error ended with: " + lastLines;
    }
    if (status == 1 && command.contains("grep")) {
      return ", as grep does when it finds nothing; to allow that, write { grep PATTERN || test $? = 1; }";
    }
    return " and printed no error";
  }
}
