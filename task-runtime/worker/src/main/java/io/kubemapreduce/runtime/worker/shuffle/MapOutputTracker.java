package io.kubemapreduce.runtime.worker.shuffle;

import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A worker's copy of the coordinator's log of map output. Its reducers share it, so each entry is
 * sent to a pod once.
 */
public final class MapOutputTracker {
  /** Asks the coordinator for a page. */
  @FunctionalInterface
  public interface Log {
    MapOutputPage read(MapOutputQuery query) throws IOException;
  }

  private final Log log;
  private final List<MapOutput> known = new ArrayList<>();

  public MapOutputTracker(Log log) {
    this.log = log;
  }

  /**
   * Reports what an attempt could not fetch, and returns the log from a position on. It always asks
   * for what is new, since an output that has been replaced may still be there to fetch.
   */
  List<MapOutput> readFrom(
      int position, AttemptId attempt, List<AttemptId> lost, List<String> unreachable)
      throws IOException {
    int size = size();
    MapOutputQuery query = new MapOutputQuery(attempt, size, lost, unreachable, position == size);
    while (extend(query)) {
      query = new MapOutputQuery(attempt, size(), List.of(), List.of(), false);
    }
    synchronized (this) {
      return List.copyOf(known.subList(position, known.size()));
    }
  }

  /** Returns whether there is more. */
  private boolean extend(MapOutputQuery query) throws IOException {
    MapOutputPage page = log.read(query);
    synchronized (this) {
      // An attempt that is being stopped may have brought some of these meanwhile.
      page.outputs().stream().skip((long) known.size() - query.position()).forEach(known::add);
    }
    return page.hasMore();
  }

  private synchronized int size() {
    return known.size();
  }
}
