package io.kubemapreduce.runtime.model.plan;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step, before it is cut into stages.
 *
 * @param inputs each has files, or is a {@link Source.Result}
 * @param files as in {@link Step}
 * @param shuffle with no partitions, the step only maps
 */
public record StepPlan(
    String name,
    String program,
    boolean isJava,
    List<Source> inputs,
    Map<String, String> files,
    Sink.Shuffle shuffle,
    @Nullable Destination output,
    StepPlan.@Nullable Repeat repeat) {
  /** Makes a loop of the steps from an earlier one, or this one, to this one. */
  public record Repeat(String from, int rounds, @Nullable String untilZero) {}

  Step toStep() {
    return new Step(
        name,
        program,
        inputs.stream()
            .map(input -> input instanceof Source.Result result ? result.step() : Step.FILES)
            .toList(),
        files,
        output);
  }

  int timesReading(String step) {
    return Collections.frequency(inputs, new Source.Result(step));
  }
}
