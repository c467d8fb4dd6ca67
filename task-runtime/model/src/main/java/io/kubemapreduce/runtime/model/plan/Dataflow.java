package io.kubemapreduce.runtime.model.plan;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.StageId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * The stages of a submission, with each loop's written down once.
 *
 * @param steps the last has the output that holds the job's journal
 * @param stages each after those that it reads, but for a loop's {@link Loop#carry}
 */
public record Dataflow(List<Step> steps, List<Stage> stages, List<Loop> loops) {
  public Dataflow {
    checkArgument(
        !stages.isEmpty() && !steps.isEmpty() && steps.get(steps.size() - 1).output() != null,
        "the last step has no output");
  }

  /**
   * Returns a map stage and, unless the shuffle has no partitions, the reduce stage of the same
   * number.
   */
  public static Dataflow mapReduce(
      int number,
      Source input,
      String program,
      Sink.Shuffle shuffle,
      Destination output,
      TaskPolicy policy) {
    StepPlan step =
        new StepPlan("", program, false, List.of(input), Map.of(), shuffle, output, null);
    return new DataflowBuilder(List.of(step), policy, number).build(0);
  }

  /** Whether the job's owner has named steps. */
  public boolean hasSteps() {
    return !lastStep().name().isEmpty();
  }

  public Step lastStep() {
    return steps.get(steps.size() - 1);
  }

  public Step step(String name) {
    return steps.stream()
        .filter(step -> step.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("there is no step " + name));
  }

  /** Returns a stage as it is written down, in whichever round it runs. */
  public Optional<Stage> stage(StageId id) {
    return stages.stream().filter(stage -> stage.id().equals(id.inRound(0))).findFirst();
  }

  /** Returns the stages that make a step's result, in the order of its parts. */
  public List<StageId> resultOf(String step) {
    return stages.stream()
        .filter(
            stage ->
                stage.lastPass().step().equals(step)
                    && stage.lastPass().kind() != Pass.Kind.PUBLISH
                    && stage.lastPass().sink() instanceof Sink.Result)
        .sorted(Comparator.comparingInt(stage -> stage.lastPass().input()))
        .map(Stage::id)
        .filter(id -> loops.stream().noneMatch(loop -> loop.carry().equals(id)))
        .toList();
  }

  public Destination output() {
    return requireNonNull(lastStep().output());
  }

  /** Returns those of all steps, and so last of all {@link #output}. */
  public List<Destination> outputs() {
    return steps.stream().map(Step::output).filter(Objects::nonNull).toList();
  }

  public Dataflow withStages(List<Stage> others) {
    return new Dataflow(steps, others, loops);
  }

  /** Returns it with its output in another folder, and those of earlier steps beside that. */
  Dataflow writingTo(Location folder) {
    Function<Step, Location> folderOf =
        step -> step.equals(lastStep()) ? folder : folder.withKey(folder.key() + "-" + step.name());
    return new Dataflow(
        steps.stream()
            .map(step -> step.output() == null ? step : step.writingTo(folderOf.apply(step)))
            .toList(),
        stages,
        loops);
  }
}
