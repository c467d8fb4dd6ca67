package io.kubemapreduce.runtime.coordinator.scheduler;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.util.Map;

/** Which nodes have failed to fetch from which agents, and for how long. */
final class FetchOutages {
  /** Lets an agent restart, or a link come back, before any work is done again. */
  private static final long TIMEOUT_MILLIS = 60_000;

  /** A reader tries more often than this, so a longer gap ends an outage. */
  private static final long MAX_GAP_MILLIS = TIMEOUT_MILLIS / 2;

  /** Long enough for a reader that was moved to start and to fail again. */
  private static final long MEMORY_MILLIS = 600_000;

  private final Table<String, String, Outage> byAgentAndReader = HashBasedTable.create();

  private record Outage(long firstMillis, long lastMillis) {
    long millis() {
      return lastMillis - firstMillis;
    }
  }

  /**
   * Notes a failed fetch between two nodes, and returns whether those have gone on for too long.
   */
  boolean note(String agent, String reader, long nowMillis) {
    Outage known = byAgentAndReader.get(agent, reader);
    Outage outage =
        known != null && nowMillis - known.lastMillis() < MAX_GAP_MILLIS
            ? new Outage(known.firstMillis(), nowMillis)
            : new Outage(nowMillis, nowMillis);
    byAgentAndReader.put(agent, reader, outage);
    return outage.millis() >= TIMEOUT_MILLIS;
  }

  /** Whether a second node has lately failed to reach the agent too, for more than a moment. */
  boolean isConfirmed(String agent, String reader, long nowMillis) {
    return byAgentAndReader.row(agent).entrySet().stream()
        .filter(other -> !other.getKey().equals(reader))
        .map(Map.Entry::getValue)
        .anyMatch(
            outage ->
                outage.millis() >= MAX_GAP_MILLIS
                    && nowMillis - outage.lastMillis() < MEMORY_MILLIS);
  }
}
