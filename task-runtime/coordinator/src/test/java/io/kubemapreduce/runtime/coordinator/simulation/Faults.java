package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides what goes wrong. Each seed has its own choice of kinds, because some bugs hide when all
 * strike at once.
 */
final class Faults {
  /** A kind of fault, with its odds at each opportunity. */
  enum Kind {
    MESSAGE_LOST(0.05),
    MESSAGE_LATE(0.03),
    MESSAGE_DOUBLED(0.03),
    WORKER_EVICTED(0.02),
    WORKER_OUT_OF_MEMORY(0.005),
    WORKER_OUTLIVES_ITS_POD(0.7),
    PROGRAM_THROWS(0.04),
    PROGRAM_HANGS(0.03),
    TASK_STRAGGLES(0.15),
    OUTPUT_DIFFERS(0.7),
    DISK_ERROR(0.05),
    OUTPUT_CORRUPT(0.2),
    RELEASE_LATE(0.3),
    RELEASE_LOST(0.2),
    NODE_LOSES_POWER(0.03),
    NODE_CUT_OFF(0.03),
    AGENT_AWAY(0.02),
    COORDINATOR_DIES(0.02),
    COORDINATOR_PRESUMED_DEAD(0.03),
    OPERATOR_AWAY(0.02),
    DIES_AT_STORAGE_STEP(0.015),
    PRESUMED_DEAD_AT_STORAGE_STEP(0.02),
    STORE_SLOW(0.05),
    STORE_FAILS(0.01),
    JOB_DELETED(0.004),
    JOB_VANISHES_IN_COMMIT(0.06),
    UPLOAD_EXPIRES(0.5),
    PARALLELISM_CHANGES(0.03),
    SLEEPS_INTO_LATER_COMMITS(0.04),
    UPLOAD_ABORTED(0.02);

    /** Those that strike only where jobs replace results, and there until the last job. */
    static final Set<Kind> OF_RERUNS = Set.of(SLEEPS_INTO_LATER_COMMITS, UPLOAD_ABORTED);

    private final double odds;

    Kind(double odds) {
      this.odds = odds;
    }
  }

  final Multiset<Kind> struck = EnumMultiset.create(Kind.class);

  private final Set<Kind> enabled = EnumSet.noneOf(Kind.class);
  private final Timeline time;
  private final Random random;
  private final long untilMillis;

  Faults(Timeline time, Random random, boolean replaces) {
    this.time = time;
    this.random = random;
    untilMillis = random.nextInt(12) == 0 ? 0 : random.nextLong(20_000, 300_000);
    Stream.of(Kind.values())
        .filter(kind -> replaces || !Kind.OF_RERUNS.contains(kind))
        .filter(kind -> random.nextBoolean() || kind == Kind.SLEEPS_INTO_LATER_COMMITS)
        .forEach(enabled::add);
  }

  boolean strikes(Kind kind) {
    return strikes(kind, 1);
  }

  /** Takes a factor for the odds, for moments that are short and matter much. */
  boolean strikes(Kind kind, int factor) {
    boolean strikes =
        (time.now() < untilMillis || (untilMillis > 0 && Kind.OF_RERUNS.contains(kind)))
            && enabled.contains(kind)
            && random.nextDouble() < kind.odds * factor;
    if (strikes) {
      struck.add(kind);
    }
    return strikes;
  }
}
