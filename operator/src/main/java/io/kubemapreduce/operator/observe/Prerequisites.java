package io.kubemapreduce.operator.observe;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where the jobs of a job's {@code spec.after} stand.
 *
 * @param waitingFor those that have yet to succeed
 * @param areHopeless whether one of them never will
 * @param message why, or else what the job waits for
 */
public record Prerequisites(List<String> waitingFor, boolean areHopeless, String message) {
  /** Takes a function that finds a job of the same namespace by its name. */
  public static Prerequisites of(MapReduceJob job, Function<String, Optional<MapReduceJob>> jobs) {
    List<String> waitingFor = new ArrayList<>();
    List<String> described = new ArrayList<>();
    for (String name : job.waitingFor()) {
      // One that is being deleted may be about to make way for another of its name.
      Optional<MapReduceJob> other = jobs.apply(name).filter(found -> !found.isMarkedForDeletion());
      Phase phase = other.map(MapReduceJob::getStatus).map(JobStatus::phase).orElse(Phase.PENDING);
      if (phase == Phase.FAILED) {
        return hopeless(job, "The job " + name + ", which this one comes after, has failed.");
      }
      if (phase != Phase.SUCCEEDED) {
        waitingFor.add(name);
        described.add(other.isPresent() ? name : name + " (which does not exist yet)");
      }
    }
    String message = "Waiting for these jobs to succeed: " + String.join(", ", described) + ".";
    return cycleThrough(job, jobs)
        .map(cycle -> hopeless(job, "spec.after goes round in a circle: " + cycle + "."))
        .orElse(new Prerequisites(waitingFor, false, message));
  }

  public boolean areMet() {
    return waitingFor.isEmpty();
  }

  private static Prerequisites hopeless(MapReduceJob job, String why) {
    return new Prerequisites(job.waitingFor(), true, why);
  }

  /** Returns the shortest chain of waiting jobs that leads from this one back to itself. */
  private static Optional<String> cycleThrough(
      MapReduceJob job, Function<String, Optional<MapReduceJob>> jobs) {
    String start = job.getMetadata().getName();
    Map<String, String> awaitedBy = new HashMap<>();
    Deque<MapReduceJob> open = new ArrayDeque<>(List.of(job));
    while (!open.isEmpty() && !awaitedBy.containsKey(start)) {
      MapReduceJob waiter = open.remove();
      for (String name : waiter.waitingFor()) {
        if (awaitedBy.putIfAbsent(name, waiter.getMetadata().getName()) == null) {
          jobs.apply(name).ifPresent(open::add);
        }
      }
    }
    if (!awaitedBy.containsKey(start)) {
      return Optional.empty();
    }
    Deque<String> chain = new ArrayDeque<>(List.of(start));
    do {
      chain.addFirst(requireNonNull(awaitedBy.get(chain.getFirst())));
    } while (!chain.getFirst().equals(start));
    return Optional.of(String.join(" after ", chain));
  }
}
