package io.kubemapreduce.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.runtime.model.status.Phase;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;

/** A job in the cluster. */
public final class AppliedJob {
  /** Only a bound on a hung test, far above what any step takes. */
  private static final Duration TIMEOUT = Duration.ofMinutes(4);

  private final Testbed testbed;
  private final MapReduceJob job;

  AppliedJob(Testbed testbed, MapReduceJob job) {
    this.testbed = testbed;
    this.job = job;
  }

  /** Starts a wait for something that the cluster should bring about. */
  public static ConditionFactory eventually() {
    return await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(500)).pollInSameThread();
  }

  public String uid() {
    return job.getMetadata().getUid();
  }

  /** Waits for a status that passes the check, and fails at once if the job ends in another. */
  public JobStatus awaitStatus(Predicate<JobStatus> check) {
    JobStatus status =
        eventually()
            .until(
                this::status,
                latest -> latest != null && (check.test(latest) || latest.hasEnded()));
    assertThat(status)
        .withFailMessage(() -> "The job ended as " + status + "\n" + logs())
        .matches(check);
    return status;
  }

  public JobStatus awaitSuccess() {
    return awaitStatus(status -> status.phase() == Phase.SUCCEEDED);
  }

  /** Waits for the job to fail, and returns its message. */
  public String awaitFailure() {
    return awaitStatus(status -> status.phase() == Phase.FAILED).message();
  }

  /** Waits until the job says that it waits for that. */
  public void awaitMessage(String words) {
    awaitStatus(status -> !status.hasEnded() && status.message().contains(words));
  }

  public List<Pod> pods() {
    return testbed
        .client()
        .pods()
        .inNamespace(job.getMetadata().getNamespace())
        .list()
        .getItems()
        .stream()
        .filter(pod -> pod.hasOwnerReferenceFor(job))
        .toList();
  }

  public List<Pod> pods(String role) {
    return pods().stream()
        .filter(pod -> pod.getMetadata().getLabels().get("kubemapreduce.io/role").equals(role))
        .toList();
  }

  /** Returns the paths of all that the nodes' agents hold for this job. */
  public List<String> filesAtAgents() {
    // A file that is deleted during the walk makes find fail, and is rightly left out.
    String find =
        "find /var/lib/kmr -path '*%s*' 2>/dev/null; test -d /var/lib/kmr".formatted(uid());
    return testbed.agents().stream()
        .flatMap(agent -> testbed.onNode(agent.getSpec().getNodeName(), find, "").lines())
        .toList();
  }

  public List<Pod> runningPods(String role) {
    return pods(role).stream().filter(pod -> pod.getStatus().getPhase().equals("Running")).toList();
  }

  /** Runs a command in each running map pod, and returns whether it succeeded in any. */
  public boolean inMapPods(String command) {
    return runningPods("map").stream()
        .map(Pod::getMetadata)
        .map(
            pod ->
                testbed
                    .kubectl()
                    .run(
                        "exec -n %s %s -- %s".formatted(pod.getNamespace(), pod.getName(), command))
                    .exitCode())
        .toList()
        .contains(0);
  }

  /** Makes the file /tmp/go in the map pods, until the job has ended. */
  public void releaseMaps() {
    eventually()
        .until(
            () -> {
              inMapPods("touch /tmp/go");
              return status().hasEnded();
            });
  }

  /** Sets fields of the spec, given as JSON. */
  public void patchSpec(String fields) {
    testbed
        .client()
        .resource(job)
        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": " + fields + "}");
  }

  public boolean exists() {
    return testbed.client().resource(job).get() != null;
  }

  public void delete() {
    testbed.client().resource(job).delete();
  }

  public JobStatus status() {
    return testbed.client().resource(job).require().getStatus();
  }

  private String logs() {
    ObjectMeta metadata = job.getMetadata();
    return testbed
        .kubectl()
        .run(
            "logs -n %s -l kubemapreduce.io/job=%s --prefix --tail=40"
                .formatted(metadata.getNamespace(), metadata.getName()))
        .output();
  }
}
