package io.kubemapreduce.runtime.coordinator.state;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Loop;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A submission's stages and the edges between them. It grows: a planned stage is added once those
 * that it reads are there, a loop's for each round, and one that reads a loop when that has ended.
 */
public final class StageGraph {
  private final Dataflow dataflow;
  private final Map<StageId, LoopState> loopOf = new HashMap<>();
  private final List<LoopState> loops = new ArrayList<>();
  private final Map<String, List<StageId>> results = new HashMap<>();
  private final SetMultimap<StageId, StageId> plannedReaders = HashMultimap.create();
  private final Map<StageId, StageState> byId = new HashMap<>();
  private final List<StageState> stages = new ArrayList<>();

  /**
   * Spares a look at every past round. It may also hold stages that have settled since the last
   * look.
   */
  private final NavigableSet<StageState> unsettled = new TreeSet<>(StageState.ORDER);

  /** Throws {@link IllegalArgumentException} unless each stage reads only those before it. */
  StageGraph(Dataflow dataflow) {
    this.dataflow = dataflow;
    for (Loop loop : dataflow.loops()) {
      LoopState state = new LoopState(loop, dataflow.stages());
      loops.add(state);
      dataflow.stages().stream().filter(loop::has).forEach(stage -> loopOf.put(stage.id(), state));
    }
    dataflow.steps().forEach(step -> results.put(step.name(), dataflow.resultOf(step.name())));
    Set<StageId> earlier = new HashSet<>();
    for (Stage stage : dataflow.stages()) {
      checkArgument(
          !(stage.source() instanceof Source.Paths), "%s has not been planned", stage.id());
      for (StageId producer : plannedProducersOf(stage)) {
        checkArgument(
            earlier.contains(producer) || isCarry(stage.id()),
            "there is no stage %s before it is named",
            producer);
        plannedReaders.put(producer, stage.id());
      }
      checkArgument(earlier.add(stage.id()), "there are two stages %s", stage.id());
    }
  }

  public Dataflow dataflow() {
    return dataflow;
  }

  /** Returns each stage so far, after those that it reads. */
  public List<StageState> stages() {
    return Collections.unmodifiableList(stages);
  }

  public List<LoopState> loops() {
    return Collections.unmodifiableList(loops);
  }

  /** Returns the stages that have tasks to run or output to release, in order, as a view. */
  public NavigableSet<StageState> unsettled() {
    unsettled.removeIf(StageState::isSettled);
    return Collections.unmodifiableNavigableSet(unsettled);
  }

  public StageState stage(StageId id) {
    StageState stage = byId.get(id);
    checkArgument(stage != null, "there is no stage %s before it is named", id);
    return requireNonNull(stage);
  }

  public Optional<TaskState> find(TaskId id) {
    return Optional.ofNullable(byId.get(id.stage()))
        .map(StageState::tasks)
        .filter(tasks -> id.index() < tasks.size())
        .map(tasks -> tasks.get(id.index()));
  }

  public TaskState task(TaskId id) {
    return find(id)
        .orElseThrow(
            () -> new IllegalArgumentException("it names " + id + ", which the job does not have"));
  }

  /** Returns the planned stages that will, or in a loop may, be added from now on. */
  public Stream<Stage> toCome() {
    return dataflow.stages().stream().filter(stage -> isToCome(stage.id()));
  }

  /**
   * Whether a stage's output must be kept for stages that are yet to be added, or to make later
   * rounds again.
   */
  public boolean isHeld(StageState stage) {
    StageId planned = stage.id().inRound(0);
    LoopState loop = loopOf.get(planned);
    if (loop == null) {
      return plannedReaders.get(planned).stream().anyMatch(this::isToCome);
    }
    if (stage.isSaved() && loop.round() <= stage.id().round() + loop.plan().saveEvery()) {
      return true;
    }
    StageId named = isCarry(planned) ? loop.plan().entry() : planned;
    return loop.plan().inRound(named, loop.round()).equals(stage.id())
        && plannedReaders.get(named).stream()
            .anyMatch(reader -> isToCome(reader) && !getsLaterRound(reader, named, loop));
  }

  void noteReopened(StageState stage) {
    unsettled.add(stage);
  }

  void endRound(JournalEntry.RoundEnded ended) {
    loops.stream()
        .filter(loop -> loop.plan().lastStep().equals(ended.step()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(ended.step() + " ends no loop"))
        .endRound(ended.round());
  }

  /** Adds the stages that can be added now, and returns them. */
  List<StageState> grow() {
    int before = stages.size();
    for (Stage stage : dataflow.stages()) {
      LoopState loop = loopOf.get(stage.id());
      int round = loop == null ? 0 : loop.round();
      if (!byId.containsKey(stage.id().inRound(round))
          && (loop == null || loop.plan().runs(stage.id(), round))
          && plannedProducersOf(stage).stream()
              .allMatch(producer -> producerFor(stage, producer) != null)) {
        add(stage, round, loop);
      }
    }
    return List.copyOf(stages.subList(before, stages.size()));
  }

  private void add(Stage stage, int round, @Nullable LoopState loop) {
    Function<List<StageId>, List<StageState>> resolve =
        ids -> ids.stream().map(id -> requireNonNull(producerFor(stage, id))).toList();
    StageState.Edges edges =
        new StageState.Edges(
            resolve.apply(sourcesOf(stage)),
            ImmutableMap.copyOf(Maps.asMap(filesOf(stage), step -> resolve.apply(resultOf(step)))));
    boolean isSaved =
        loop != null
            && loop.plan().saves(round)
            && resultOf(loop.plan().lastStep()).stream()
                .anyMatch(id -> loop.plan().inRound(id, round).equals(stage.id().inRound(round)));
    StageState added = new StageState(stage, stages.size(), edges, loop, isSaved);
    byId.put(added.id(), added);
    stages.add(added);
    unsettled.add(added);
    if (loop != null) {
      loop.add(added);
    }
  }

  /** Returns what a reader that is added now gets of a planned stage, or null if it must wait. */
  private @Nullable StageState producerFor(Stage reader, StageId planned) {
    LoopState loop = loopOf.get(planned);
    if (loop == null) {
      return byId.get(planned);
    }
    if (!loop.plan().has(reader) && !loop.hasEnded()) {
      return null;
    }
    return byId.get(
        loop.plan()
            .inRound(planned, loop.round() - (reader.id().equals(loop.plan().carry()) ? 1 : 0)));
  }

  private boolean isToCome(StageId planned) {
    LoopState loop = loopOf.get(planned);
    if (loop == null) {
      return !byId.containsKey(planned);
    }
    return loop.plan().runs(planned, 2) ? !loop.hasEnded() : !byId.containsKey(planned.inRound(1));
  }

  /**
   * Whether a reader has this round's producer already, and from now on gets only those of its own
   * rounds.
   */
  private boolean getsLaterRound(StageId reader, StageId producer, LoopState loop) {
    return loopOf.get(reader) == loop
        && !isCarry(reader)
        && !loop.plan().once().contains(producer)
        && byId.containsKey(reader.inRound(loop.round()));
  }

  private boolean isCarry(StageId planned) {
    LoopState loop = loopOf.get(planned);
    return loop != null && loop.plan().carry().equals(planned);
  }

  private List<StageId> plannedProducersOf(Stage stage) {
    return Stream.concat(
            sourcesOf(stage).stream(),
            filesOf(stage).stream().flatMap(step -> resultOf(step).stream()))
        .toList();
  }

  private List<StageId> sourcesOf(Stage stage) {
    if (stage.source() instanceof Source.Result result) {
      return resultOf(result.step());
    }
    return stage.source() instanceof Source.Shuffle shuffle ? shuffle.producers() : List.of();
  }

  /** Returns the steps that a stage's tasks get as files. */
  private Set<String> filesOf(Stage stage) {
    return stage.passes().stream()
        .filter(pass -> pass.kind() != Pass.Kind.PUBLISH)
        .flatMap(pass -> dataflow.step(pass.step()).files().values().stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private List<StageId> resultOf(String step) {
    List<StageId> result = results.getOrDefault(step, List.of());
    checkArgument(!result.isEmpty(), "no stage keeps the result of %s", step);
    return result;
  }
}
