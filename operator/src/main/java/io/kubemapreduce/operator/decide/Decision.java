package io.kubemapreduce.operator.decide;

import static java.util.function.Predicate.not;

import io.kubemapreduce.operator.observe.Abort;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.operator.status.FailureReason;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What to do for a job.
 *
 * @param progress what its status should say
 * @param startCoordinator the generation of a coordinator to create
 * @param startWorkers those to create for the current coordinator
 * @param delete the pods to delete, once the status is stored
 * @param reason why the job has failed, if it has
 */
public record Decision(
    Progress progress,
    OptionalInt startCoordinator,
    List<WorkerRequest> startWorkers,
    List<ObservedPod> delete,
    FailureReason reason) {

  Decision(
      Progress progress,
      OptionalInt startCoordinator,
      List<WorkerRequest> startWorkers,
      List<ObservedPod> delete) {
    this(progress, startCoordinator, startWorkers, delete, FailureReason.OTHER);
  }

  static Decision aborted(Progress progress, Abort abort) {
    Progress failed = progress.failed(abort.message());
    return new Decision(failed, OptionalInt.empty(), List.of(), List.of(), abort.reason());
  }

  static Decision report(Progress progress) {
    return new Decision(progress, OptionalInt.empty(), List.of(), List.of());
  }

  public Decision starting(WorkerRequest worker) {
    List<WorkerRequest> all = Stream.concat(startWorkers.stream(), Stream.of(worker)).toList();
    return new Decision(progress, startCoordinator, all, delete, reason);
  }

  public Decision deleting(List<ObservedPod> pods) {
    List<ObservedPod> all =
        Stream.concat(delete.stream(), pods.stream())
            .filter(not(ObservedPod::isBeingDeleted))
            .distinct()
            .toList();
    return new Decision(progress, startCoordinator, startWorkers, all, reason);
  }

  Decision keeping(Predicate<ObservedPod> kept) {
    List<ObservedPod> rest = delete.stream().filter(not(kept)).toList();
    return new Decision(progress, startCoordinator, startWorkers, rest, reason);
  }

  /** Returns this decision with nothing to start, and the reason in its message. */
  Decision waiting(String why) {
    return new Decision(progress.withMessage(why), OptionalInt.empty(), List.of(), delete, reason);
  }

  public boolean startsPods() {
    return startCoordinator.isPresent() || !startWorkers.isEmpty();
  }
}
