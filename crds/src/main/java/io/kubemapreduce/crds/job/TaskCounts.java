package io.kubemapreduce.crds.job;

/** The tasks of one kind, by state. */
public record TaskCounts(int total, int running, int succeeded, int retried) {
  public static final TaskCounts NONE = new TaskCounts(0, 0, 0, 0);
}
