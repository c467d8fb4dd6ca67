package io.kubemapreduce.crds.yaml;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.PathTemplate;
import io.kubemapreduce.crds.job.Rules;
import io.kubemapreduce.crds.job.StepSpec;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.List;

/**
 * The rules about the outputs' modes, and about the parameters' values in paths. They hold wherever
 * the job is to run, and are checked for a cluster too, so that no job of a pipeline is submitted
 * if one is wrong. The YAML gives only the places.
 */
final class RunRules {
  private RunRules() {}

  static void check(JobSpec spec, Field yaml) throws InvalidJobException {
    checkModes(spec, yaml);
    if (spec.input() != null) {
      for (PathTemplate path : spec.inputPaths()) {
        checkPath(path, yaml.get("input").get("paths"));
      }
    }
    if (spec.output() != null) {
      checkPath(spec.outputPath(), yaml.get("output").get("path"));
    }
    List<Field> steps = yaml.get("steps").items();
    for (int i = 0; i < steps.size(); i++) {
      checkStep(spec, spec.stepsOrDefault().get(i), steps.get(i));
    }
  }

  private static void checkModes(JobSpec spec, Field yaml) throws InvalidJobException {
    boolean replaces = spec.output() != null && spec.output().replaces();
    if (spec.incrementalOrDefault() && spec.runsHadoop()) {
      throw yaml.get("incremental").error(Rules.HADOOP_INCREMENTAL);
    }
    if (replaces && spec.runsHadoop()) {
      throw yaml.get("output").get("mode").error(Rules.HADOOP_REPLACE);
    }
    if (spec.incrementalOrDefault() && !replaces) {
      throw yaml.get("incremental").error(Rules.INCREMENTAL_MODE);
    }
  }

  private static void checkStep(JobSpec spec, StepSpec step, Field yaml)
      throws InvalidJobException {
    List<Field> inputs = yaml.get("inputs").items();
    for (int i = 0; i < inputs.size(); i++) {
      for (PathTemplate path : spec.inputPaths(step, step.inputsOrDefault().get(i))) {
        checkPath(path, inputs.get(i).get("paths"));
      }
    }
    if (step.output() != null) {
      if (spec.incrementalOrDefault() && !step.output().replaces()) {
        throw LocalStepRules.error(yaml, Rules.INCREMENTAL_STEP_MODE);
      }
      checkPath(spec.outputPath(step), yaml.get("output").get("path"));
    }
  }

  private static void checkPath(PathTemplate path, Field yaml) throws InvalidJobException {
    try {
      path.resolve();
    } catch (FatalException e) {
      throw new InvalidJobException(yaml.places().apply(yaml.mark()), e);
    }
  }
}
