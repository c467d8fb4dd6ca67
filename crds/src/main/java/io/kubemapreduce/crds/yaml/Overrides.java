package io.kubemapreduce.crds.yaml;

import io.kubemapreduce.crds.job.OutputMode;
import io.kubemapreduce.runtime.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a command line changes in every job. It goes into the YAML, so that each rule sees the job
 * as it will run.
 *
 * @param parameters in place of those with the same names, the steps' too
 * @param overwrites whether each output gets the mode replace, but for a Hadoop job's, which cannot
 */
public record Overrides(Map<String, String> parameters, boolean overwrites) {
  public static final Overrides NONE = new Overrides(Map.of(), false);

  Field applyTo(Field spec) throws InvalidJobException {
    Field result = spec;
    for (Map.Entry<String, String> parameter : parameters.entrySet()) {
      result =
          result.with(
              "parameters",
              result.get("parameters").withText(parameter.getKey(), parameter.getValue()));
    }
    if (overwrites && !spec.get("hadoop").isSet() && !LocalRules.isHadoop(spec.get("streaming"))) {
      result = replacing(result);
    }
    if (spec.get("steps").isSet()) {
      List<Field> steps = new ArrayList<>();
      for (Field step : spec.get("steps").items()) {
        steps.add(applyToStep(step));
      }
      result = result.with("steps", spec.get("steps").withItems(steps));
    }
    return result;
  }

  private Field applyToStep(Field step) throws InvalidJobException {
    Field result = step;
    for (Map.Entry<String, String> parameter : parameters.entrySet()) {
      Field own = result.get("parameters");
      if (own.entries().containsKey(parameter.getKey())) {
        result = result.with("parameters", own.withText(parameter.getKey(), parameter.getValue()));
      }
    }
    return overwrites && step.get("output").isSet() ? replacing(result) : result;
  }

  private static Field replacing(Field owner) throws InvalidJobException {
    return owner.with(
        "output", owner.get("output").withText("mode", Json.nameOf(OutputMode.REPLACE)));
  }
}
