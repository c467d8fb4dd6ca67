package io.kubemapreduce.cli.terminal;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Points from a failure to {@code kmr replay}. */
public final class ReplayHint {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./:#@+=,-]+");

  private ReplayHint() {}

  /**
   * Prints how to replay a job that has failed, unless no task was left that could have been the
   * cause.
   */
  public static void print(JobSpec spec, Progress end, String before, List<String> arguments) {
    boolean tasksSucceeded =
        end.maps().succeeded() == end.maps().total()
            && end.reduces().succeeded() == end.reduces().total();
    if (spec.runsHadoop() || tasksSucceeded) {
      return;
    }
    boolean hasScripts = spec.stepsOrDefault().stream().anyMatch(step -> step.streaming() != null);
    System.err.println(
        (hasScripts
                ? "To find the record or key that a script fails on, "
                : "To run a failed task again, ")
            + before
            + "run: kmr replay "
            + arguments.stream().map(ReplayHint::quote).collect(Collectors.joining(" "))
            + (hasScripts ? " --bisect" : ""));
  }

  private static String quote(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
