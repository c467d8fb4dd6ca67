package io.kubemapreduce.cli.terminal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.kubemapreduce.crds.job.RepeatSpec;
import io.kubemapreduce.crds.job.StepSpec;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.StepProgress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Words the progress of a job that has steps.
 *
 * @param bar shows how many of how many are done
 */
record StepLines(List<StepSpec> planned, BiFunction<Integer, Integer, String> bar) {
  private static final int NAMES_SHOWN = 3;

  /** Returns what a log gets a line for at once. It stays the same from round to round. */
  String heading(Progress progress) {
    return state(progress) + underWay(progress).stream().map(StepProgress::name).toList();
  }

  /** Returns the steps that are done, and the round or the tasks of those under way. */
  String line(Progress progress) {
    long done = progress.steps().stream().filter(step -> step.phase() == Phase.SUCCEEDED).count();
    String line = "%-9s  steps %d/%d".formatted(state(progress), done, progress.steps().size());
    boolean isInLoop = underWay(progress).stream().anyMatch(step -> step.round() != null);
    // A step after a loop may map its files early, and then waits for all the rounds.
    List<StepProgress> steps =
        underWay(progress).stream()
            .filter(
                step ->
                    !isInLoop
                        || step.round() != null
                        || step.phase() == Phase.FAILED
                        || step.maps().running() + step.reduces().running() > 0)
            .toList();
    if (steps.isEmpty()) {
      return line;
    }
    line +=
        "  "
            + steps.stream()
                .limit(NAMES_SHOWN)
                .map(StepProgress::name)
                .collect(Collectors.joining(", "))
            + (steps.size() > NAMES_SHOWN ? " +" + (steps.size() - NAMES_SHOWN) : "");
    TaskCounts maps =
        steps.stream().map(StepProgress::maps).reduce(TaskCounts.NONE, TaskCounts::plus);
    TaskCounts reduces =
        steps.stream().map(StepProgress::reduces).reduce(TaskCounts.NONE, TaskCounts::plus);
    Optional<StepProgress> looping =
        steps.stream().filter(step -> step.round() != null).findFirst();
    // The counts are sums over all rounds, whose bars would always be nearly full.
    return looping.isPresent()
        ? "%s  round %s  maps %s  reduces %s"
            .formatted(line, round(looping.get()), doneOfTotal(maps), doneOfTotal(reduces))
        : "%s  maps %s  reduces %s"
            .formatted(
                line,
                bar.apply(maps.succeeded(), maps.total()),
                bar.apply(reduces.succeeded(), reduces.total()));
  }

  /** Returns a line for each step of a job that has ended. */
  static List<String> summary(Progress end) {
    int width = end.steps().stream().mapToInt(step -> step.name().length()).max().orElse(0);
    return end.steps().stream()
        .map(step -> "  " + Strings.padEnd(step.name(), width, ' ') + "  " + outcome(step))
        .toList();
  }

  private static String outcome(StepProgress step) {
    if (step.phase() == Phase.PENDING) {
      return "did not run";
    }
    int retried = step.maps().retried() + step.reduces().retried();
    return "%-9s  maps %s"
            .formatted(step.phase().name().toLowerCase(Locale.ROOT), doneOfTotal(step.maps()))
        + (step.reduces().total() == 0 ? "" : "  reduces " + doneOfTotal(step.reduces()))
        + (step.round() == null
            ? ""
            : (step.phase() == Phase.SUCCEEDED ? "  rounds " : "  in round ") + step.round())
        + (retried == 0 ? "" : "  retried " + retried);
  }

  private String round(StepProgress step) {
    int round = requireNonNull(step.round());
    RepeatSpec loop =
        planned.stream()
            .dropWhile(other -> !other.name().equals(step.name()))
            .map(StepSpec::repeat)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    return loop.untilZero() == null
        ? bar.apply(round, loop.rounds())
        : round + " of at most " + loop.rounds();
  }

  /** Steps map and reduce by turns, so the job's phase says little. */
  private static String state(Progress progress) {
    Phase phase = progress.phase();
    return phase == Phase.MAPPING || phase == Phase.REDUCING
        ? "running"
        : phase.name().toLowerCase(Locale.ROOT);
  }

  private static List<StepProgress> underWay(Progress progress) {
    return progress.steps().stream().filter(StepProgress::isUnderWay).toList();
  }

  private static String doneOfTotal(TaskCounts tasks) {
    return tasks.succeeded() + "/" + tasks.total();
  }
}
