package io.kubemapreduce.runtime.model.plan;

/**
 * How a check of a job departs from a real run.
 *
 * @param combinerPasses how often the combiner is applied to a map's output
 * @param sampleBytes how much of the start of each file is read
 * @param splitsPerFile how many splits that is cut into; with 0, all files make one split
 */
public record Trial(int combinerPasses, long sampleBytes, int splitsPerFile) {
  /** A real run. */
  public static final Trial NONE = new Trial(1, Long.MAX_VALUE, 0);
}
