package io.kubemapreduce.runtime.model.plan;

/** How many bad records, and damaged files, all the tasks of one input may pass over. */
public record SkipLimits(long records, long files) {
  public static final SkipLimits NONE = new SkipLimits(0, 0);
}
