package io.kubemapreduce.operator;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.StepSpec;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.runtime.model.id.Role;
import java.util.List;

/** What a spec tells of a job's workers before there is a plan. */
final class WorkerNeeds {
  private WorkerNeeds() {}

  static List<Role> roles(JobSpec spec) {
    return needsReducePods(spec) ? List.of(Role.MAP, Role.REDUCE) : List.of(Role.MAP);
  }

  /** Whether some of the input is, or may be, on certain nodes' disks. */
  static boolean hasInputOnNodes(JobSpec spec) {
    return spec.fileInputs().stream()
        .anyMatch(
            input ->
                Boolean.TRUE.equals(input.cache())
                    || input.paths().stream().anyMatch(path -> path.startsWith("node:")));
  }

  /** Whether a pod may leave output with its node's agent. With steps, a reduce pod does too. */
  static boolean leavesOutput(JobSpec spec, ObservedPod pod) {
    return spec.steps() != null ? pod.runsTasks() : pod.isMapper() && needsReducePods(spec);
  }

  /** Whether any task reads what other tasks gave, and so runs in a reduce pod. */
  private static boolean needsReducePods(JobSpec spec) {
    List<StepSpec> steps = spec.steps();
    if (steps == null) {
      return spec.reduceOrDefault().partitionsOrDefault() > 0;
    }
    return steps.stream().skip(1).anyMatch(step -> step.inputs() == null)
        || steps.stream()
            .anyMatch(
                step ->
                    spec.reduceOf(step).partitionsOrDefault() > 0
                        || step.repeat() != null
                        || step.inputsOrDefault().stream().anyMatch(input -> input.step() != null));
  }
}
