package io.kubemapreduce.runtime.worker.shuffle;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.shuffle.Shuffle;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.AgentApi;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.ShuffleInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers one slice of the output of each task that an attempt reads, as those tasks finish. */
public final class PartitionFetcher {
  /** How a worker sends its requests: to a few nodes at once. */
  public static final Batches REQUESTS = Batches.atOnce(4);

  private static final Logger LOG = LoggerFactory.getLogger(PartitionFetcher.class);

  /** Gets the slice of several outputs from one node, as {@link Shuffle#fetch} does. */
  @FunctionalInterface
  public interface Download {
    Map<AttemptId, Segment> from(String node, List<AttemptId> outputs) throws IOException;
  }

  /** A task's output, and where its slice is on this machine. */
  public record Piece(MapOutput output, Segment segment) {}

  private final AttemptId attempt;
  private final ShuffleInput input;
  private final MapOutputTracker tracker;
  private final Download download;
  private final Batches requests;
  private final Map<TaskId, MapOutput> wanted = new LinkedHashMap<>();
  private final Map<TaskId, Piece> fetched = new HashMap<>();
  private final List<AttemptId> lost = new ArrayList<>();
  private final List<String> unreachable = new ArrayList<>();
  private int logPosition;

  public PartitionFetcher(
      AttemptId attempt,
      ShuffleInput input,
      MapOutputTracker tracker,
      Download download,
      Batches requests) {
    this.attempt = attempt;
    this.input = input;
    this.tracker = tracker;
    this.download = download;
    this.requests = requests;
  }

  /**
   * Returns a piece from each task, in the order of the stages and then of their tasks. Waits for
   * as long as that takes.
   */
  public List<Piece> fetchAll(Counters counters) throws IOException {
    while (fetched.size() < input.outputs()) {
      readLog();
      fetchWanted();
      counters.noteProgress(); // Waiting for other tasks is not hanging.
    }
    Comparator<TaskId> order =
        Comparator.<TaskId>comparingInt(task -> input.producers().indexOf(task.stage()))
            .thenComparingInt(TaskId::index);
    return fetched.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(order))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Returns what tells these pieces from those of any other output. */
  public static long digestOf(List<Piece> pieces) {
    return pieces.stream().mapToLong(piece -> piece.output().digestTerm()).sum();
  }

  private void readLog() throws IOException {
    MapOutputTracker.News news =
        tracker.readFrom(
            logPosition, input.producers(), attempt, List.copyOf(lost), List.copyOf(unreachable));
    lost.clear();
    unreachable.clear();
    logPosition = news.position();
    for (MapOutput output : news.outputs()) {
      TaskId task = output.attempt().task();
      Piece held = fetched.get(task);
      if ((input.onlyTask() == null || input.onlyTask() == task.index())
          && (held == null || held.output().digest() != output.digest())) {
        fetched.remove(task);
        wanted.put(task, output);
      }
    }
  }

  private void fetchWanted() throws IOException {
    List<List<MapOutput>> batches = new ArrayList<>();
    for (List<MapOutput> onOneNode :
        wanted.values().stream().collect(Collectors.groupingBy(MapOutput::node)).values()) {
      batches.addAll(Lists.partition(onOneNode, AgentApi.MAX_OUTPUTS_PER_REQUEST));
    }
    // Otherwise all reducers would call on the same node at the same time.
    Collections.shuffle(batches, new Random(attempt.task().index()));
    requests.forEach(batches, this::fetch);
  }

  private void fetch(List<MapOutput> outputs) {
    String node = outputs.get(0).node();
    try {
      accept(outputs, download.from(node, outputs.stream().map(MapOutput::attempt).toList()));
    } catch (IOException e) {
      LOG.warn("{} cannot fetch from {}: {}", attempt, node, Causes.describe(e));
      synchronized (this) {
        unreachable.add(node);
      }
    }
  }

  private synchronized void accept(List<MapOutput> asked, Map<AttemptId, Segment> segments) {
    for (MapOutput output : asked) {
      TaskId task = output.attempt().task();
      wanted.remove(task);
      Segment segment = segments.get(output.attempt());
      if (segment == null) {
        lost.add(output.attempt());
      } else {
        fetched.put(task, new Piece(output, segment));
      }
    }
  }
}
