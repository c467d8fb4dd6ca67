package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What users, and the cluster's other tenants, may do to a job. */
@ExtendWith(TestbedExtension.class)
class SharedClusterIT {
  /** Adds a container that never exits to each pod of a namespace, as a service mesh does. */
  private static final String INJECTOR =
      """
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata: {name: mesh}
    spec:
      reinvocationPolicy: Never
      matchConstraints:
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: meshed}}
        resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
      mutations:
        - patchType: JSONPatch
          jsonPatch:
            expression: >-
              [JSONPatch{op: "add", path: "/spec/containers/0", value: Object.spec.containers{
                name: "proxy", image: object.spec.containers[0].image,
                command: ["sh", "-c", "trap exit TERM; sleep infinity & wait"]}}]
    ---
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: mesh}
    spec: {policyName: mesh}
    """;

  @Test
  void aJobWithTheLongestNameIsSuspendedResumedAndExpires(Testbed testbed) throws Exception {
    GatedJob gated = new GatedJob(testbed, "paused", "map-00003");
    AppliedJob job = gated.start("default", "long.".repeat(50) + "est", "{}");
    gated.awaitHeld("map-00003");
    gated.awaitJournaled("map-00002");

    job.patchSpec("{\"suspend\": true}");
    assertThat(job.awaitStatus(status -> status.phase() == Phase.SUSPENDED).conditions())
        .extracting("type", "status")
        .containsExactly(tuple("Suspended", "True"));
    eventually().untilAsserted(() -> assertThat(job.pods()).isEmpty());
    gated.release("map-00003");
    job.patchSpec("{\"suspend\": false}");

    gated.assertEndsUndisturbed();
    assertThat(gated.mapsRedone()).isEmpty();

    job.patchSpec("{\"ttlSecondsAfterFinished\": 3}");
    eventually().until(() -> !job.exists() && job.pods().isEmpty());
    gated.assertCountsAreRight();
  }

  @Test
  void aJobPastItsDeadlineLeavesOnlyItsHistoryAndCanRunAgain(Testbed testbed) throws Exception {
    GatedJob gated = new GatedJob(testbed, "overdue", "reduce-00001");
    AppliedJob job = gated.start();
    gated.awaitHeld("reduce-00001");
    assertThat(gated.unfinishedUploads()).isOne();

    job.patchSpec("{\"activeDeadlineSeconds\": 1}");

    assertThat(job.awaitFailure()).contains("spec.activeDeadlineSeconds");
    assertThat(job.status().conditions()).extracting("reason").containsOnly("DeadlineExceeded");
    assertThat(gated.bucket().keys("out/")).containsExactly("out/_kmr/" + job.uid() + "/history");
    assertThat(gated.unfinishedUploads()).isZero();
    eventually().untilAsserted(() -> assertThat(job.filesAtAgents()).isEmpty());

    gated.release("reduce-00001");
    gated.start("default", "overdue-again", "{}");
    gated.assertEndsUndisturbed();
  }

  @Test
  void ofTwoJobsAtOneOutputOneWinsWhole(Testbed testbed) throws Exception {
    GatedJob gated = new GatedJob(testbed, "contested", "reduce-00001");
    AppliedJob inTwo = gated.start("default", "contested-2", "{}");
    AppliedJob inThree = gated.start("default", "contested-3", "{reduce: {partitions: 3}}");
    List<AppliedJob> rivals = List.of(inTwo, inThree);
    rivals.forEach(job -> job.awaitStatus(status -> status.reduces().succeeded() == 1));

    gated.release("reduce-00001");

    rivals.forEach(job -> job.awaitStatus(JobStatus::hasEnded));
    boolean twoWon = inTwo.status().phase() == Phase.SUCCEEDED;
    assertThat((twoWon ? inThree : inTwo).awaitFailure())
        .contains("s3://contested/out", "another output path");
    assertThat(gated.bucket().read("out/_SUCCESS")).contains((twoWon ? inTwo : inThree).uid());
    assertThat(gated.bucket().keys("out/part-")).hasSize(twoWon ? 2 : 3);
    gated.assertCountsAreRight();
    assertThat(gated.unfinishedUploads()).isZero();
  }

  @Test
  void anInjectedSidecarHoldsUpNeitherAJobNorItsPodsEnd(Testbed testbed) throws Exception {
    assumeTrue(
        testbed.kubectl().run("get mutatingadmissionpolicies").exitCode() == 0,
        "the cluster can inject containers");
    testbed.kubectl().apply(INJECTOR).orFail();
    testbed.kubectl().run("create namespace meshed").orFail();
    testbed.createKeys("meshed", "minio", "minioadmin");
    eventually()
        .until(
            () ->
                testbed
                    .kubectl()
                    .run("run probe -n meshed --image=any --dry-run=server -o yaml")
                    .output()
                    .contains("name: proxy"));
    GatedJob gated = new GatedJob(testbed, "meshed");
    AppliedJob job = gated.start("meshed", "meshed", "{}");

    eventually().until(() -> !job.pods().isEmpty());
    assertThat(job.pods().get(0).getSpec().getContainers())
        .extracting("name")
        .containsExactly("proxy", "task");
    gated.assertEndsUndisturbed();
    eventually().untilAsserted(() -> assertThat(job.pods()).isEmpty());
  }

  @Test
  void deletingTheNamespaceRemovesARunningJobAndItsMapOutput(Testbed testbed) throws Exception {
    testbed.createNamespace("doomed");
    GatedJob gated = new GatedJob(testbed, "evicted-tenant", "map-00002");
    AppliedJob job = gated.start("doomed", "doomed", "{}");
    gated.awaitHeld("map-00002");
    assertThat(job.filesAtAgents()).isNotEmpty();

    testbed.kubectl().run("delete namespace doomed --timeout=3m").orFail();

    eventually().untilAsserted(() -> assertThat(job.filesAtAgents()).isEmpty());
    assertThat(gated.bucket().keys("out/")).allMatch(key -> key.startsWith("out/_kmr/"));
  }
}
