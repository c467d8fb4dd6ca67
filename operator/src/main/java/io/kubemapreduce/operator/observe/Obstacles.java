package io.kubemapreduce.operator.observe;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.kubemapreduce.runtime.model.pod.PodContract;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Explains why a pod has not started. */
public final class Obstacles {

  /** The kubelet's words for a missing object, whether a variable or a volume refers to it. */
  private static final Pattern MISSING_OBJECT =
      Pattern.compile("(secret|configmap) (\"[^\"]+\") not found");

  private Obstacles() {}

  /**
   * Returns what holds the pod up, if anything does.
   *
   * @param mountFailures the messages of the pod's FailedMount events. A missing volume leaves no
   *     trace on the pod itself.
   */
  public static Optional<Obstacle> of(ObservedPod pod, List<String> mountFailures) {
    if (pod.isFinished() || pod.isBeingDeleted() || pod.isOnLostNode()) {
      return Optional.empty();
    }
    Optional<PodCondition> unschedulable = pod.unschedulable();
    if (unschedulable.isPresent()) {
      // What follows "preemption:" repeats the reasons from another angle.
      String reasons =
          requireNonNullElse(unschedulable.get().getMessage(), "")
              .replaceFirst("(?s)\\.[^.]* preemption:.*", ".");
      return Optional.of(new Obstacle("No node can take pod " + pod.name() + ": " + reasons, null));
    }
    Optional<Instant> scheduledAt =
        pod.condition("PodScheduled", "True")
            .map(PodCondition::getLastTransitionTime)
            .map(Instant::parse);
    return scheduledAt.flatMap(
        since ->
            pod.containers()
                .flatMap(container -> problemOf(container).stream())
                .findFirst()
                .or(() -> volumeProblem(pod, mountFailures))
                .map(message -> new Obstacle(message, since)));
  }

  private static Optional<String> problemOf(ContainerStatus container) {
    ContainerStateWaiting waiting = container.getState().getWaiting();
    if (waiting == null || waiting.getReason() == null) {
      return Optional.empty();
    }
    if (PodContract.IMAGE_PULL_REASONS.contains(waiting.getReason())) {
      return Optional.of(
          "The image \""
              + container.getImage()
              + "\" cannot be pulled; check its name and the service account's imagePullSecrets.");
    }
    if (waiting.getReason().equals("CreateContainerConfigError")) {
      String why = requireNonNullElse(waiting.getMessage(), waiting.getReason());
      return missingObject(why).or(() -> Optional.of("A container cannot start: " + why + "."));
    }
    return Optional.empty();
  }

  /** Events outlive their cause, so they count only until the kubelet has set the pod up. */
  private static Optional<String> volumeProblem(ObservedPod pod, List<String> mountFailures) {
    boolean setUp =
        pod.condition("PodReadyToStartContainers", "True").isPresent()
            || !"Pending".equals(pod.status().getPhase());
    return setUp
        ? Optional.empty()
        : mountFailures.stream().flatMap(why -> missingObject(why).stream()).findFirst();
  }

  private static Optional<String> missingObject(String kubeletMessage) {
    Matcher missing = MISSING_OBJECT.matcher(kubeletMessage);
    if (!missing.find()) {
      return Optional.empty();
    }
    String kind = missing.group(1).equals("secret") ? "Secret" : "ConfigMap";
    return Optional.of(
        "The " + kind + " " + missing.group(2) + " does not exist in the job's namespace.");
  }
}
