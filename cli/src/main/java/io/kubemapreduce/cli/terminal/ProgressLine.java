package io.kubemapreduce.cli.terminal;

import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import io.kubemapreduce.runtime.model.text.PlainText;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Shows progress: one redrawn line on a terminal, and an occasional plain line in a log. */
public final class ProgressLine implements AutoCloseable {
  private static final Duration REDRAW_INTERVAL = Duration.ofMillis(100);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(5);
  private static final String ERASE_LINE = "\r\033[K";

  /** A line that wrapped could not be erased. */
  private static final String WRAP_OFF = "\033[?7l";

  private static final String WRAP_ON = "\033[?7h";
  private static final int BAR_WIDTH = 10;

  private final PrintStream out;
  private final boolean terminal;
  private final InstantSource clock;
  private final Instant start;
  private Instant shownAt;
  private @Nullable Phase shownPhase;
  private String shownMessage = "";
  private boolean lineIsOpen;
  private @Nullable Pace pace;

  ProgressLine(PrintStream out, boolean terminal, InstantSource clock) {
    this.out = out;
    this.terminal = terminal;
    this.clock = clock;
    start = clock.instant();
    shownAt = start;
  }

  public static ProgressLine onStandardError() {
    return new ProgressLine(
        Terminal.rawErrors(), Launcher.stderrIsTerminal(), InstantSource.system());
  }

  public synchronized void show(Progress progress) {
    // Why a job failed is the caller's to say. What it waits for is said here.
    if (!progress.phase().hasEnded() && !progress.message().equals(shownMessage)) {
      shownMessage = progress.message();
      if (!shownMessage.isEmpty()) {
        endLine();
        out.println(PlainText.of(shownMessage));
      }
    }
    Instant now = clock.instant();
    if (pace == null || !pace.isFor(progress)) {
      pace = new Pace(progress, now);
    }
    boolean due = now.isAfter(shownAt.plus(terminal ? REDRAW_INTERVAL : LOG_INTERVAL));
    // Until the input is planned there is nothing to count.
    if (progress.maps().total() + progress.reduces().total() > 0
        && (due || progress.phase() != shownPhase)) {
      shownAt = now;
      shownPhase = progress.phase();
      draw(describe(progress, Duration.between(start, now)) + pace.describe(progress, now));
    }
  }

  @Override
  public synchronized void close() {
    endLine();
  }

  private void draw(String line) {
    out.print(terminal ? ERASE_LINE + WRAP_OFF + line + WRAP_ON : line + "\n");
    out.flush();
    lineIsOpen = terminal;
  }

  private void endLine() {
    if (lineIsOpen) {
      out.println();
      lineIsOpen = false;
    }
  }

  private String describe(Progress progress, Duration elapsed) {
    int retried = progress.maps().retried() + progress.reduces().retried();
    return String.format(
        Locale.ROOT,
        "%-9s  maps %s  reduces %s%s  %.1fs",
        progress.phase().name().toLowerCase(Locale.ROOT),
        doneOfTotal(progress.maps()),
        doneOfTotal(progress.reduces()),
        retried == 0 ? "" : "  retried " + retried,
        elapsed.toMillis() / 1000.0);
  }

  private String doneOfTotal(TaskCounts tasks) {
    int filled =
        tasks.total() == 0 ? 0 : (int) ((long) BAR_WIDTH * tasks.succeeded() / tasks.total());
    String bar = terminal ? "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled) + " " : "";
    return bar + tasks.succeeded() + "/" + tasks.total();
  }
}
