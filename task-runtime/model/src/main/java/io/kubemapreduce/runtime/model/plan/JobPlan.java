package io.kubemapreduce.runtime.model.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.model.file.Location;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * All that the engine knows of a job that has no driver.
 *
 * @param programs by the names that the steps use. They stay out of the journal, since parameters
 *     may be private.
 */
public record JobPlan(Dataflow dataflow, Map<String, ProgramPlan> programs, Rerun rerun) {
  public JobPlan(Dataflow dataflow, Map<String, ProgramPlan> programs) {
    this(dataflow, programs, Rerun.NONE);
  }

  public ProgramPlan program(String name) {
    return requireNonNull(programs.get(name), name);
  }

  /** Returns how a map stage's files are read. */
  public InputOptions inputOf(Stage stage) {
    Pass map = stage.firstPass();
    return program(dataflow.step(map.step()).program()).settings().inputs().get(map.input());
  }

  public JobPlan withStages(UnaryOperator<Stage> rewrite) {
    return new JobPlan(
        dataflow.withStages(dataflow.stages().stream().map(rewrite).toList()), programs, rerun);
  }

  public JobPlan withPrograms(UnaryOperator<ProgramPlan> rewrite) {
    return new JobPlan(dataflow, Map.copyOf(Maps.transformValues(programs, rewrite::apply)), rerun);
  }

  /**
   * Returns the plan with its output in a new folder, and that of an earlier step in FOLDER-STEP.
   * It takes nothing over from earlier runs.
   */
  public JobPlan writingTo(Location folder) {
    return new JobPlan(dataflow.writingTo(folder), programs);
  }
}
