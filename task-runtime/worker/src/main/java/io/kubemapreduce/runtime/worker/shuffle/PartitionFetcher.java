package io.kubemapreduce.runtime.worker.shuffle;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.engine.shuffle.Shuffle;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.protocol.AgentApi;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.Coordination;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers one slice of every map's output, as the maps finish. */
public final class PartitionFetcher {

  private static final Logger LOG = LoggerFactory.getLogger(PartitionFetcher.class);
  private static final int NODES_AT_ONCE = 4;

  private final AttemptId attempt;
  private final int maps;
  private final Slice slice;
  private final Coordination coordination;
  private final Shuffle shuffle;
  private final SortSpace space;
  private final Map<Integer, MapOutput> wanted = new LinkedHashMap<>();
  private final SortedMap<Integer, Piece> fetched = new TreeMap<>();
  private final List<AttemptId> lost = new ArrayList<>();
  private final List<String> unreachable = new ArrayList<>();
  private int logPosition;

  private record Piece(MapOutput output, Segment segment) {}

  private record Answer(List<MapOutput> asked, @Nullable Map<AttemptId, Segment> segments) {}

  public PartitionFetcher(
      Assignment assignment,
      Slice slice,
      Coordination coordination,
      Shuffle shuffle,
      SortSpace space) {
    this.slice = slice;
    attempt = assignment.attempt();
    maps = assignment.maps();
    this.coordination = coordination;
    this.shuffle = shuffle;
    this.space = space;
  }

  /**
   * Returns a segment from each map, in the order of the splits. Waits for as long as that takes.
   */
  public List<Segment> fetchAll() throws IOException {
    while (fetched.size() < maps) {
      readLog();
      fetchWanted();
      space.counters().showLife(); // Waiting for maps is not hanging.
    }
    return fetched.values().stream().map(Piece::segment).toList();
  }

  /** Adds what was fetched to the counters. */
  public void count() throws IOException {
    for (Piece piece : fetched.values()) {
      space.counters().add(EngineCounter.REDUCE_SHUFFLE_BYTES, piece.segment().length());
      space
          .counters()
          .add(shuffle.distanceTo(piece.output().node()).shuffleBytes(), piece.segment().length());
    }
  }

  /** Returns the digest of all that was fetched. */
  public long inputDigest() {
    return fetched.values().stream().mapToLong(piece -> piece.output().inputDigestTerm()).sum();
  }

  /** Returns the map attempt that a segment came from, if it was fetched. */
  public Optional<AttemptId> sourceOf(Segment segment) {
    return fetched.values().stream()
        .filter(piece -> piece.segment().equals(segment))
        .map(piece -> piece.output().attempt())
        .findFirst();
  }

  private void readLog() throws IOException {
    MapOutputPage page;
    do {
      page =
          coordination.mapOutputs(
              new MapOutputQuery(
                  attempt, logPosition, List.copyOf(lost), List.copyOf(unreachable)));
      lost.clear();
      unreachable.clear();
      logPosition += page.outputs().size();
      for (MapOutput output : page.outputs()) {
        int map = output.attempt().task().index();
        Piece held = fetched.get(map);
        if (held == null || held.output().digest() != output.digest()) {
          fetched.remove(map);
          wanted.put(map, output);
        }
      }
    } while (page.hasMore());
  }

  private void fetchWanted() throws IOException {
    List<List<MapOutput>> requests = new ArrayList<>();
    for (List<MapOutput> onOneNode :
        wanted.values().stream().collect(Collectors.groupingBy(MapOutput::node)).values()) {
      requests.addAll(Lists.partition(onOneNode, AgentApi.MAX_OUTPUTS_PER_REQUEST));
    }
    // Otherwise all reducers would call on the same node at the same time.
    Collections.shuffle(requests, new Random(attempt.task().index()));
    for (Answer answer :
        Threads.all(
            "fetch",
            NODES_AT_ONCE,
            requests.stream().<Operation<Answer>>map(asked -> () -> ask(asked)))) {
      accept(answer);
    }
  }

  private Answer ask(List<MapOutput> outputs) {
    String node = outputs.get(0).node();
    List<AttemptId> attempts = outputs.stream().map(MapOutput::attempt).toList();
    try {
      return new Answer(outputs, shuffle.fetch(node, attempts, slice, space.scratch()));
    } catch (IOException e) {
      LOG.warn("{} cannot fetch from {}: {}", attempt, node, Causes.describe(e));
      return new Answer(outputs, null);
    }
  }

  private void accept(Answer answer) {
    String node = answer.asked().get(0).node();
    if (answer.segments() == null) {
      unreachable.add(node);
      return;
    }
    for (MapOutput output : answer.asked()) {
      int map = output.attempt().task().index();
      wanted.remove(map);
      Segment segment = answer.segments().get(output.attempt());
      if (segment == null) {
        lost.add(output.attempt());
      } else {
        fetched.put(map, new Piece(output, segment));
      }
    }
  }
}
