package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults that strike one job and no other. */
@ExtendWith(TestbedExtension.class)
class TaskFaultIT {
  @Test
  void lostPodsAndADamagedFileCostNoAttemptAndOnlyTheDamagedMap(Testbed testbed) throws Exception {
    GatedJob gated = new GatedJob(testbed, "lost-pods", "map-00002", "reduce-00000");
    AppliedJob job = gated.start();
    Pod firstMapper = gated.awaitHeld("map-00002");
    testbed.client().resource(firstMapper).delete();
    gated.awaitHeld("map-00002");
    gated.awaitJournaled("map-00001");
    testbed.client().resource(job.pods("coordinator").get(0)).delete();
    gated.awaitHeld("map-00002");
    gated.release("map-00002");
    testbed.client().resource(gated.awaitHeld("reduce-00000")).delete();
    gated.awaitHeld("reduce-00000");
    // Three quarters in, the file holds the partition that nothing has fetched yet.
    testbed.onNode(
        firstMapper.getSpec().getNodeName(),
        """
    file=$(ls /var/lib/kmr/jobs/default/lost-pods/%s/map-00001.*)
    printf damaged | dd of="$file" bs=1 seek=$(($(stat -c %%s "$file") * 3 / 4)) conv=notrunc
    """
            .formatted(job.uid()),
        "");
    gated.release("reduce-00000");

    gated.assertEndsUndisturbed();
    assertThat(gated.mapsRedone()).containsExactly("map-00001");
  }

  @Test
  void aHungTaskTimesOutAndRunsAgain(Testbed testbed) throws Exception {
    GatedJob gated = new GatedJob(testbed, "hung", "map-00001");
    AppliedJob job = gated.start("default", "hung", "{taskTimeoutSeconds: 10, maxAttempts: 4}");

    job.awaitMessage("no progress for 10 seconds");
    gated.release("map-00001");

    gated.assertEndsUndisturbed();
  }

  /** The kernel kills the largest process, and a file in memory belongs to none. */
  @ParameterizedTest
  @CsvSource({"oom-script, tail /dev/zero", "oom-worker, cat /dev/zero >/memory/file"})
  void anOomKillNamesTheFieldToRaise(String name, String mapper, Testbed testbed) throws Exception {
    testbed.bucket(name).put("in", "line\n");
    AppliedJob job =
        testbed.apply(
            name,
            Testbed.STORAGE
                + Specs.paths(name)
                + """
    streaming: {mapper: '%s'}
    maxAttempts: 1
    map:
      resources: {limits: {memory: 256Mi}}
      podTemplate:
        spec:
          volumes: [{name: memory, emptyDir: {medium: Memory}}]
          containers: [{name: task, volumeMounts: [{name: memory, mountPath: /memory}]}]
    """
                    .formatted(mapper));

    assertThat(job.awaitFailure()).contains("raise spec.map.resources.limits.memory");
  }
}
