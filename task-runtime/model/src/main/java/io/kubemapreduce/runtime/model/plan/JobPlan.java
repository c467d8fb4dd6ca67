package io.kubemapreduce.runtime.model.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.model.file.Location;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * All that the engine knows of a job whose stages are known before it starts.
 *
 * @param stages each after those that it reads. The last one writes the output.
 * @param programs by the names that the stages use. They stay out of the journal, since parameters
 *     may be private.
 */
public record JobPlan(List<Stage> stages, Map<String, ProgramPlan> programs) {
  public Sink.Output output() {
    return Stage.outputOf(stages);
  }

  public ProgramPlan program(String name) {
    return requireNonNull(programs.get(name), name);
  }

  public JobPlan withStages(UnaryOperator<Stage> rewrite) {
    return new JobPlan(stages.stream().map(rewrite).toList(), programs);
  }

  public JobPlan withPrograms(UnaryOperator<ProgramPlan> rewrite) {
    return new JobPlan(stages, Map.copyOf(Maps.transformValues(programs, rewrite::apply)));
  }

  /** Returns the plan with its output in another folder. */
  public JobPlan writingTo(Location folder) {
    return withStages(
        stage ->
            stage.sink() instanceof Sink.Output output ? stage.withSink(output.in(folder)) : stage);
  }
}
