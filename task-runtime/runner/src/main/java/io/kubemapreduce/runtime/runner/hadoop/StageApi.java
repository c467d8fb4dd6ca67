package io.kubemapreduce.runtime.runner.hadoop;

import org.jspecify.annotations.Nullable;

/**
 * The requests that a driver and its stages' workers make of their coordinator. Any may be
 * repeated.
 */
public final class StageApi {
  /** Takes the next stage's bundle. */
  public static final String PUT_BUNDLE = "/stage/put-bundle";

  /** Takes a {@link Submission}, and answers with its progress after a short wait. */
  public static final String RUN = "/stage/run";

  /** Answers with the current {@link HadoopSubmission.Numbered}. */
  public static final String CURRENT = "/stage/current";

  public static final String GET_BUNDLE = "/stage/get-bundle";

  /** Takes a {@link DriverEnd}. */
  public static final String DRIVER_ENDED = "/stage/driver-ended";

  /**
   * A driver's wish for one of its stages.
   *
   * @param number counts the driver's stages, from 1
   * @param stage null once the coordinator has it
   */
  public record Submission(int number, @Nullable HadoopSubmission stage, boolean stop) {}

  /** How a driver's process ended, with the last of what it printed. */
  public record DriverEnd(int status, String lastWords) {
    public String describe() {
      return "The driver exited with status "
          + status
          + (lastWords.isEmpty() ? "." : "; its output ended with: " + lastWords);
    }
  }

  private StageApi() {}
}
