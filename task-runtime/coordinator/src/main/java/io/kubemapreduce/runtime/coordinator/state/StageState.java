package io.kubemapreduce.runtime.coordinator.state;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.ShuffleInput;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the journal says of one stage, and the stage's place in the graph. */
public final class StageState {
  private final Stage stage;
  private final List<StageState> producers;
  private final List<StageState> consumers = new ArrayList<>();
  private final List<TaskState> tasks;
  private final Map<String, Long> bytesByNode = new TreeMap<>();

  /** Every node that has run one of its attempts to an end, and so may have output. */
  final Set<String> nodes = new TreeSet<>();

  /** The sum of {@link MapOutput#digestTerm} over the chosen outputs. */
  long outputDigest;

  int currentTasks;
  boolean isReleased;
  private int doneTasks;

  /** Joins the graph, as a consumer of its producers. */
  StageState(Stage stage, List<StageState> producers) {
    this.stage = stage;
    this.producers = producers;
    int size =
        producers.isEmpty()
            ? splits().size()
            : requireNonNull(producers.get(0).shuffle()).partitions();
    tasks = IntStream.range(0, size).mapToObj(index -> new TaskState(this, index)).toList();
    producers.forEach(producer -> producer.consumers.add(this));
  }

  public StageId id() {
    return stage.id();
  }

  public String program() {
    return stage.program();
  }

  public TaskPolicy policy() {
    return stage.policy();
  }

  /** Returns how its output is partitioned, unless it is the stage that writes the files. */
  public Sink.@Nullable Shuffle shuffle() {
    return stage.sink() instanceof Sink.Shuffle shuffle ? shuffle : null;
  }

  public List<Split> splits() {
    return stage.splits();
  }

  public List<StageState> producers() {
    return producers;
  }

  public List<StageState> consumers() {
    return Collections.unmodifiableList(consumers);
  }

  public List<TaskState> tasks() {
    return tasks;
  }

  public boolean isDone() {
    return doneTasks == tasks.size();
  }

  public boolean isReleased() {
    return isReleased;
  }

  /** Returns what its tasks read, if that is a shuffle. */
  public @Nullable ShuffleInput shuffleInput() {
    return producers.isEmpty()
        ? null
        : new ShuffleInput(
            producers.stream().map(StageState::id).toList(),
            producers.stream().mapToInt(producer -> producer.tasks.size()).sum(),
            requireNonNull(producers.get(0).shuffle()).cutsRanges());
  }

  /** Returns the digest of a task that has read exactly the producers' chosen outputs. */
  public long inputDigest() {
    return producers.stream().mapToLong(producer -> producer.outputDigest).sum();
  }

  /** Returns the nodes that hold its output, with about how much of it. */
  public Map<String, Long> bytesByNode() {
    return shuffle() == null || isReleased ? Map.of() : Collections.unmodifiableMap(bytesByNode);
  }

  public List<AttemptId> outputsOn(String node) {
    return tasks.stream()
        .filter(task -> task.isDone && requireNonNull(task.chosen).span().node().equals(node))
        .map(task -> task.result().attempt())
        .toList();
  }

  /**
   * Returns the request that frees the disks of what this coordinator and earlier ones had it make.
   */
  public OutputRelease releaseRequest(int throughEpoch) {
    return new OutputRelease(id(), throughEpoch, List.copyOf(nodes));
  }

  /** Counts a result as done, or with a sign of -1 as done no more. */
  void countDone(JournalEntry.AttemptSucceeded success, int sign) {
    doneTasks += sign;
    // One is added for each task, so that a node with only empty outputs still has an entry.
    bytesByNode.merge(
        success.span().node(),
        sign * (success.result().shuffleBytes() + 1),
        (sum, change) -> sum + change == 0 ? null : sum + change);
  }
}
