package io.kubemapreduce.runtime.engine.input.source;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Opens copies of input files for one attempt, and counts from how far their bytes came. */
public final class InputOpener {
  private static final int FIRST_REQUEST_BYTES = 1 << 20;

  private final Stores stores;
  private final NodeFiles nodeFiles;
  private final Counters counters;
  private final Map<EngineCounter, Long> bytesBySource = new EnumMap<>(EngineCounter.class);
  private @Nullable NodeCaches caches;
  private final Map<String, Distance> cacheNodes = new LinkedHashMap<>();

  public InputOpener(Stores stores, NodeFiles nodeFiles, Counters counters) {
    this.stores = stores;
    this.nodeFiles = nodeFiles;
    this.counters = counters;
  }

  /**
   * Reads S3 through this node's cache, and those of the holders in its zone. Another zone would
   * cost more than S3.
   */
  public void useCachesOf(List<String> holders) throws IOException {
    caches = nodeFiles.caches().orElse(null);
    if (caches != null) {
      cacheNodes.put(caches.ownNode(), Distance.NODE);
      for (String holder : holders) {
        if (nodeFiles.distanceTo(holder) == Distance.ZONE) {
          cacheNodes.put(holder, Distance.ZONE);
        }
      }
    }
  }

  /**
   * Returns how far away most of the bytes were. S3 counts as farthest. Of a split that its program
   * read by itself, only the holders are known.
   */
  public Distance locality(Split split) throws IOException {
    if (bytesBySource.isEmpty()) {
      SortedSet<Distance> distances = new TreeSet<>(Set.of(Distance.CROSS_ZONE));
      for (String holder : split.holders()) {
        distances.add(nodeFiles.distanceTo(holder));
      }
      return distances.first();
    }
    EngineCounter main =
        Collections.max(bytesBySource.entrySet(), Map.Entry.comparingByValue()).getKey();
    return Arrays.stream(Distance.values())
        .filter(distance -> distance.inputBytes() == main)
        .findFirst()
        .orElse(Distance.CROSS_ZONE);
  }

  /** Streams a file of a store from an offset, and goes on by itself after a broken connection. */
  public InputStream open(StoredFile file, long offset) throws IOException {
    return open(
        new Chunk(
            InputFile.of(file, null), offset, Math.min(file.size(), offset + FIRST_REQUEST_BYTES)));
  }

  /** Streams a chunk. It may go on past the chunk, to the file's planned size. */
  public InputStream open(Chunk chunk) throws IOException {
    return new ChunkStream(chunk, chunk.file().size(), routesTo(chunk.file()), this::count);
  }

  public FileRanges ranges(InputFile file) throws IOException {
    return new FileRanges(file, routesTo(file), this::count);
  }

  /** Returns them nearest first. */
  private List<Route> routesTo(InputFile input) throws IOException {
    SortedMap<EngineCounter, List<Route>> routes = new TreeMap<>();
    for (InputFile.Copy copy : input.copies()) {
      StoredFile file = input.as(copy);
      EngineCounter source = sourceOf(file, copy.node());
      routes
          .computeIfAbsent(source, first -> new ArrayList<>())
          .add(routeTo(file, copy.node(), source));
    }
    count(routes.firstKey(), 0);
    return new ArrayList<>(routes.values().stream().flatMap(List::stream).toList());
  }

  private EngineCounter sourceOf(StoredFile file, @Nullable String node) throws IOException {
    if (node != null) {
      return nodeFiles.distanceTo(node).inputBytes();
    }
    return file.location().scheme() == Location.Scheme.S3
        ? EngineCounter.INPUT_BYTES_S3
        : EngineCounter.INPUT_BYTES_NODE_LOCAL;
  }

  private Route routeTo(StoredFile file, @Nullable String node, EngineCounter source) {
    if (node != null) {
      return (start, end) -> new Route.Stretch(nodeFiles.read(node, file, start, end), end, source);
    }
    if (caches != null && source == EngineCounter.INPUT_BYTES_S3) {
      return new CachedRoute(file, stores, caches, cacheNodes);
    }
    return (start, end) ->
        new Route.Stretch(stores.of(file.location()).read(file, start, end), end, source);
  }

  private void count(EngineCounter source, long bytes) {
    bytesBySource.merge(source, bytes, Long::sum);
    counters.add(source, bytes);
    counters.add(EngineCounter.BYTES_READ, bytes);
  }
}
