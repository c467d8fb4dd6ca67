package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Holds a job still in the middle of its maps, and looks at it or disturbs it. */
@ExtendWith(TestbedExtension.class)
class LifecycleIT {
  private final Testbed testbed;

  LifecycleIT(Testbed testbed) {
    this.testbed = testbed;
  }

  /** Starts a job of three maps, of which one waits until its pod has the file /tmp/go. */
  private AppliedJob startAndHold(String name) throws Exception {
    testbed.bucket(name).put("in", "aaa\nbbb\nzzz\n");
    AppliedJob job =
        testbed.apply(
            name,
            Testbed.STORAGE
                + """
        input: {paths: ['s3://%1$s/in'], splitSize: "4"}
        streaming:
          mapper: while read -r word; do echo $word; until [[ $word != zzz || -e /tmp/go ]]; do sleep 0.2; done; done
        map: {parallelism: 1}
        output: {path: 's3://%1$s/out'}
        """
                    .formatted(name));
    job.awaitStatus(status -> status.maps().succeeded() == 2);
    return job;
  }

  private void release(AppliedJob job) {
    eventually()
        .until(
            () ->
                job.pods("map").stream()
                    .anyMatch(
                        pod ->
                            !pod.isMarkedForDeletion()
                                && testbed
                                        .kubectl()
                                        .run(
                                            "exec "
                                                + pod.getMetadata().getName()
                                                + " -- touch /tmp/go")
                                        .exitCode()
                                    == 0));
  }

  @Test
  void showsItsProgressAndLeavesOnlyFinishedPods() throws Exception {
    AppliedJob job = startAndHold("watched");
    assertThat(testbed.kubectl().run("get mapreducejobs watched").orFail())
        .containsPattern("NAME +PHASE +MAPS +REDUCES +NODE-LOCAL +DURATION +AGE +STEP")
        .containsPattern("watched +Mapping +2/3 +0/1 +0% +[0-9ms]+ ");
    assertThat(job.filesAtAgents()).isNotEmpty();
    String mapPod = job.pods("map").get(0).getMetadata().getName();
    assertThat(testbed.kubectl().run("exec " + mapPod + " -- cat /proc/1/maps").orFail())
        .as("the JVM's memory, since it goes on without a class cache that does not fit")
        .contains("/opt/kmr/runtime.aot");

    release(job);
    job.awaitSuccess();

    eventually().untilAsserted(() -> assertThat(job.filesAtAgents()).isEmpty());
    eventually()
        .untilAsserted(
            () ->
                assertThat(job.pods())
                    .extracting("status.phase")
                    .containsExactly("Succeeded", "Succeeded", "Succeeded"));
  }

  @Test
  void deletingARunningJobRemovesItsPodsAndMapOutput() throws Exception {
    AppliedJob job = startAndHold("deleted");
    assertThat(job.filesAtAgents()).isNotEmpty();

    job.delete();

    eventually().untilAsserted(() -> assertThat(job.pods()).isEmpty());
    eventually().untilAsserted(() -> assertThat(job.filesAtAgents()).isEmpty());
    assertThat(testbed.bucket("deleted").keys("out/")).allMatch(key -> key.endsWith("/history"));
  }

  @Test
  void aDeletedCoordinatorIsReplacedAlongWithItsWorkers() throws Exception {
    AppliedJob job = startAndHold("succession");
    List<String> firstPods = job.pods().stream().map(pod -> pod.getMetadata().getUid()).toList();

    testbed.client().resource(job.pods("coordinator").get(0)).delete();
    eventually()
        .untilAsserted(
            () ->
                assertThat(job.pods())
                    .isNotEmpty()
                    .extracting("metadata.uid")
                    .doesNotContainAnyElementsOf(firstPods));
    release(job);

    job.awaitSuccess();
    assertThat(testbed.bucket("succession").outputLines("out"))
        .containsExactly("aaa", "bbb", "zzz");
  }
}
