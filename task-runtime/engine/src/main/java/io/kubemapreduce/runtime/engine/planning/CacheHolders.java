package io.kubemapreduce.runtime.engine.planning;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.Table;
import com.google.common.collect.TreeRangeSet;
import io.kubemapreduce.runtime.engine.input.source.NodeCaches;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.file.ByteRange;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the nodes whose caches have a job's S3 splits. */
public final class CacheHolders {
  /** Keeps a request and its answer small. */
  public static final int MAX_KEYS_PER_REQUEST = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(CacheHolders.class);
  private static final int NODES_AT_ONCE = 32;

  /**
   * A node that read the split before has all of it. One with less than this merely read a
   * neighbour.
   */
  private static final double HELD_SHARE = 0.6;

  private final Map<InputFile, String> keys = new HashMap<>();
  private final Table<String, String, RangeSet<Long>> byKeyAndNode = HashBasedTable.create();

  private CacheHolders() {}

  /**
   * Returns the splits with those nodes as their holders. A node that does not answer holds
   * nothing.
   */
  public static List<Split> find(
      List<Split> splits, String endpoint, NodeCaches caches, List<String> nodes)
      throws IOException {
    CacheHolders holders = new CacheHolders();
    splits.stream()
        .flatMap(split -> split.chunks().stream())
        .map(Chunk::file)
        .filter(file -> file.location().scheme() == Location.Scheme.S3)
        .forEach(
            file ->
                holders.keys.computeIfAbsent(
                    file, first -> NodeCaches.keyOf(endpoint, file.as(file.copies().get(0)))));
    List<String> wanted =
        holders.keys.values().stream()
            .flatMap(key -> Stream.of(key, NodeCaches.notesKeyOf(key)))
            .toList();
    Threads.forEach("cache", NODES_AT_ONCE, nodes, node -> holders.ask(node, wanted, caches));
    return splits.stream()
        .map(split -> split.needsHolder() ? split : holders.place(split))
        .toList();
  }

  private void ask(String node, List<String> wanted, NodeCaches caches) {
    try {
      for (List<String> batch : Iterables.partition(wanted, MAX_KEYS_PER_REQUEST)) {
        caches.spans(node, batch).forEach((key, spans) -> add(key, node, spans));
      }
    } catch (IOException e) {
      LOG.warn("Planning without the cache on {}: {}", node, Causes.describe(e));
    }
  }

  private synchronized void add(String key, String node, List<ByteRange> spans) {
    byKeyAndNode.put(
        key,
        node,
        TreeRangeSet.create(
            Lists.transform(spans, span -> Range.closedOpen(span.startBytes(), span.endBytes()))));
  }

  private Split place(Split split) {
    Map<String, Long> heldBytes = new TreeMap<>();
    for (Chunk chunk : split.chunks()) {
      Range<Long> wanted = Range.closedOpen(chunk.startBytes(), chunk.endBytes());
      String key = keys.getOrDefault(chunk.file(), "");
      // Where a reader has left notes, what a chunk needs is not the bytes in its range.
      Map<String, RangeSet<Long>> notes = byKeyAndNode.row(NodeCaches.notesKeyOf(key));
      Map<String, RangeSet<Long>> byNode = notes.isEmpty() ? byKeyAndNode.row(key) : notes;
      for (Map.Entry<String, RangeSet<Long>> node : byNode.entrySet()) {
        for (Range<Long> held : node.getValue().subRangeSet(wanted).asRanges()) {
          heldBytes.merge(node.getKey(), held.upperEndpoint() - held.lowerEndpoint(), Long::sum);
        }
      }
    }
    heldBytes.values().removeIf(bytes -> (double) bytes < HELD_SHARE * (double) split.length());
    return split.withHolders(List.copyOf(heldBytes.keySet()));
  }
}
