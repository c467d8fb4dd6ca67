package io.kubemapreduce.operator;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.job.StepSpec;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.util.List;

/** What a spec tells of a job's workers before there is a plan. */
final class WorkerNeeds {
  private WorkerNeeds() {}

  static List<Role> roles(JobSpec spec) {
    return needsReducePods(spec) ? List.of(Role.MAP, Role.REDUCE) : List.of(Role.MAP);
  }

  /** Whether the job may find all its work done, and then needs no worker. */
  static boolean mayReuseWork(MapReduceJob job) {
    return job.getSpec().incrementalOrDefault() || job.resumes();
  }

  /** Returns the workers to start together with a new job's coordinator. */
  static List<WorkerRequest> earlyWorkers(JobImages images) {
    JobSpec spec = images.job().getSpec();
    if (mayReuseWork(images.job())) {
      return images.needMapPod() ? List.of(ImageProbe.request(spec, images.pods())) : List.of();
    }
    // Where input has holders, only the plan can say where a worker belongs.
    return spec.runsHadoop() || hasInputOnNodes(spec)
        ? List.of()
        : roles(spec).stream().map(WorkerRequest::early).toList();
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
