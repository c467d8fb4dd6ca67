package io.kubemapreduce.runtime.model.plan;

import java.util.List;
import java.util.Map;

/**
 * How the engine serves a program.
 *
 * @param inputs for each of its step's
 * @param combinerPasses how often a combiner is applied to a map's output. Only a check of the job
 *     departs from 1.
 */
public record TaskSettings(
    List<InputOptions> inputs,
    OutputOptions output,
    Map<String, String> parameters,
    int combinerPasses) {
  /** Those of a program that reads and writes by itself. */
  public static final TaskSettings NONE =
      new TaskSettings(List.of(InputOptions.DEFAULT), OutputOptions.DEFAULT, Map.of(), 1);
}
