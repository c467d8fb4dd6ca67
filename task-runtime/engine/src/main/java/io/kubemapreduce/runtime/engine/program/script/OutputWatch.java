package io.kubemapreduce.runtime.engine.program.script;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.util.List;

/**
 * Watches output that stays open after its command has ended. For that while it takes over the
 * task's timeout from the coordinator, which could not say who is to blame.
 */
final class OutputWatch implements AutoCloseable {
  private static final int MAX_NAMED = 3;

  private final String commandName;
  private final Shell shell;
  private final Counters counters;
  private final int timeoutSeconds;
  private final Stopwatch silence = Stopwatch.createUnstarted();
  private long progressMark;

  OutputWatch(String commandName, Shell shell, AttemptContext context) {
    this.commandName = commandName;
    this.shell = shell;
    counters = context.counters();
    timeoutSeconds = context.assignment().timeoutSeconds();
  }

  /** To be called more often than once a second. */
  void check() {
    if (!shell.process().isAlive()) {
      shell.killStrays(); // The command has failed, so nothing that they print counts.
      return;
    }
    List<String> holders = shell.outputHolders();
    if (holders.isEmpty()) {
      return;
    }
    if (!silence.isRunning() || counters.progressMark() != progressMark) {
      silence.reset().start();
    }
    String state =
        "the %s has ended, but its output is held open by %s"
            .formatted(commandName, String.join(", ", Iterables.limit(holders, MAX_NAMED)));
    if (silence.elapsed().toSeconds() >= timeoutSeconds) {
      throw new ProgramException(
          "%s, with no progress for %d seconds, which is spec.taskTimeoutSeconds; end that process, or start it with >/dev/null"
              .formatted(state, timeoutSeconds));
    }
    counters.setStatus(state);
    progressMark = counters.progressMark();
  }

  @Override
  public void close() {
    if (silence.isRunning()) {
      counters.clearStatus();
    }
  }
}
