package io.kubemapreduce.runtime.model.protocol;

import com.google.common.base.Ascii;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The requests that a driver, and the workers of its stages, make of their coordinator. Any may be
 * repeated.
 */
public final class DriverApi {
  /** Followed by a program's name. The body is its bundle. */
  public static final String PUT_BUNDLE = "/driver/bundle/";

  /** Takes a program's name, and answers with its bundle. */
  public static final String GET_BUNDLE = "/driver/bundle";

  /** Takes a {@link Call}, and answers with its {@link Status} after a short wait. */
  public static final String SUBMIT = "/driver/submit";

  /** Answers with the folders that an earlier run of the driver has finished. */
  public static final String EARLIER_OUTPUTS = "/driver/earlier-outputs";

  /** Takes an {@link Exit}. */
  public static final String EXITED = "/driver/exited";

  /**
   * A map stage and its reduce stage, as a driver asks for them.
   *
   * @param program names the bundle, which holds all else that the tasks need. Two submissions may
   *     share it only if they are sure to give the same result.
   * @param output the folder that the engine commits to, or null if the program sees to its own
   *     output
   */
  public record Submission(
      String name,
      String program,
      List<Split> splits,
      int partitions,
      int maxAttempts,
      boolean backsUp,
      @Nullable Location output) {
    private static final int MAX_NAME_LENGTH = 100;

    /** Returns what messages call it, given its place among the driver's. */
    public String title(int number) {
      return "Job " + number + " (" + Ascii.truncate(name, MAX_NAME_LENGTH, "...") + ")";
    }
  }

  /**
   * A driver's wish for one of its submissions.
   *
   * @param number counts the driver's submissions, from 1
   * @param submission null once the coordinator has it
   */
  public record Call(int number, @Nullable Submission submission, boolean stop) {}

  /** How far a submission is. */
  public record Status(Progress progress, CounterValues counters) {
    public static final Status NEW =
        new Status(Progress.of(Phase.PLANNING, ""), CounterValues.NONE);

    public boolean hasEnded() {
      return progress.phase().hasEnded();
    }
  }

  /** How a driver's process ended, with the last of what it printed. */
  public record Exit(int status, String lastLines) {
    public String describe() {
      return "The driver exited with status "
          + status
          + (lastLines.isEmpty() ? "." : "; its output ended with: " + lastLines);
    }
  }

  private DriverApi() {}
}
