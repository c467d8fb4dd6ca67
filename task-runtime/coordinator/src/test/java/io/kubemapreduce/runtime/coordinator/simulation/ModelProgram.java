package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.kubemapreduce.runtime.model.file.Split;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The program of all of a job's steps. A task's whole output is one number, which depends on all
 * that the task can see.
 *
 * @param lastRound in which {@link #LEFT} becomes 0
 * @param countsData whether other data gives other counters
 * @param countsTime whether it has a counter that differs in each attempt
 */
record ModelProgram(int lastRound, boolean countsData, boolean countsTime) {
  static final String GROUP = "model";
  static final String LEFT = "model.left";
  static final String PASSES = "model.passes";

  ModelProgram(Random random) {
    this(random.nextInt(1, RandomSteps.MAX_ROUNDS + 1), random.nextBoolean(), random.nextBoolean());
  }

  /** Takes the numbers of its files and then of its records, and a split if it has one. */
  long outputOf(
      PassId.Share share, Split split, List<Long> input, Map<String, Long> previousCounters) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    hasher.putUnencodedChars(share.toString()).putLong(split == null ? 0 : split.length());
    input.forEach(hasher::putLong);
    return hasher.putLong(previousCounters.getOrDefault("model.data", 0L)).hash().asLong();
  }

  /** Whether its combiner makes a split much smaller. */
  static boolean shrinks(Split split) {
    return split.length() % 3 > 0;
  }

  /** Returns its counters in {@link #GROUP}, but for the time. */
  Map<String, Long> countersOf(PassId pass, long output) {
    return Map.of(
        "passes",
        1L,
        "data",
        countsData ? output & 0xffff : 0,
        "left",
        pass.round() < lastRound ? 1L : 0L);
  }
}
