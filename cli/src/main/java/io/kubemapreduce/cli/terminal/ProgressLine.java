package io.kubemapreduce.cli.terminal;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.StepSpec;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.text.PlainText;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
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
  private final StepLines steps;
  private final Instant start;
  private Instant shownAt;
  private String shownHeading = "";
  private String shownMessage = "";
  private boolean lineIsOpen;
  private @Nullable Pace pace;

  ProgressLine(
      PrintStream out, boolean terminal, InstantSource clock, List<StepSpec> plannedSteps) {
    steps = new StepLines(plannedSteps, this::bar);
    this.out = out;
    this.terminal = terminal;
    this.clock = clock;
    start = clock.instant();
    shownAt = start;
  }

  public static ProgressLine onStandardError(JobSpec spec) {
    return new ProgressLine(
        Terminal.rawErrors(),
        Launcher.stderrIsTerminal(),
        InstantSource.system(),
        spec.stepsOrDefault());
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
    boolean hasSteps = !progress.steps().isEmpty();
    String heading = hasSteps ? steps.heading(progress) : progress.phase().name();
    boolean isNew = !heading.equals(shownHeading);
    // Until the input is planned there is nothing to count.
    if (progress.maps().total() + progress.reduces().total() > 0 && (due || isNew)) {
      shownAt = now;
      shownHeading = heading;
      String tail = retriesAndTime(progress, Duration.between(start, now));
      // Each step and round adds tasks, so their pace says nothing of the time left.
      draw(
          hasSteps
              ? steps.line(progress) + tail
              : describe(progress) + tail + pace.describe(progress, now));
      if (hasSteps && isNew && progress.phase().hasEnded()) {
        endLine();
        StepLines.summary(progress).forEach(out::println);
      }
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

  private String describe(Progress progress) {
    return "%-9s  maps %s  reduces %s"
        .formatted(
            progress.phase().name().toLowerCase(Locale.ROOT),
            bar(progress.maps().succeeded(), progress.maps().total()),
            bar(progress.reduces().succeeded(), progress.reduces().total()));
  }

  private static String retriesAndTime(Progress progress, Duration elapsed) {
    int retried = progress.maps().retried() + progress.reduces().retried();
    return String.format(
        Locale.ROOT,
        "%s  %.1fs",
        retried == 0 ? "" : "  retried " + retried,
        elapsed.toMillis() / 1000.0);
  }

  private String bar(int done, int total) {
    int filled = total == 0 ? 0 : (int) ((long) BAR_WIDTH * done / total);
    String bar = terminal ? "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled) + " " : "";
    return bar + done + "/" + total;
  }
}
