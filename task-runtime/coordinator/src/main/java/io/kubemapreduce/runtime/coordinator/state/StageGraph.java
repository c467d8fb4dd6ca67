package io.kubemapreduce.runtime.coordinator.state;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A submission's stages and the edges between them, checked to be a graph that can run. */
public final class StageGraph {
  private final Map<StageId, StageState> byId = new LinkedHashMap<>();
  private final List<StageState> stages;
  private final Sink.Output output;

  /**
   * Throws {@link IllegalArgumentException} unless every stage leads to the last, which writes the
   * output.
   */
  StageGraph(List<Stage> planned) {
    output = Stage.outputOf(planned);
    for (Stage stage : planned) {
      checkArgument(
          byId.put(stage.id(), new StageState(stage, producersOf(stage))) == null,
          "there are two stages %s",
          stage.id());
    }
    stages = List.copyOf(byId.values());
    for (StageState stage : stages.subList(0, stages.size() - 1)) {
      checkArgument(!stage.consumers().isEmpty(), "nothing reads %s", stage.id());
    }
  }

  /** Returns each stage after those that it reads. */
  public List<StageState> stages() {
    return stages;
  }

  public Stream<StageState> stagesOf(Role role) {
    return stages.stream().filter(stage -> stage.id().role() == role);
  }

  public StageState last() {
    return stages.get(stages.size() - 1);
  }

  public Sink.Output output() {
    return output;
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

  private List<StageState> producersOf(Stage stage) {
    if (!(stage.source() instanceof Source.Shuffle shuffle)) {
      checkArgument(stage.source() instanceof Source.Splits, "%s has not been planned", stage.id());
      return List.of();
    }
    List<StageState> producers = shuffle.producers().stream().distinct().map(this::stage).toList();
    checkArgument(
        !producers.isEmpty()
            && producers.stream()
                .allMatch(
                    each ->
                        each.shuffle() != null
                            && each.shuffle().equals(producers.get(0).shuffle())),
        "the stages that %s reads do not partition alike",
        stage.id());
    return producers;
  }
}
