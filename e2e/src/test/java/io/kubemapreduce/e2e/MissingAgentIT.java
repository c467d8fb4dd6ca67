package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** A quota keeps the DaemonSet from replacing one node's agent. */
@ExtendWith(TestbedExtension.class)
@Tag(TestbedExtension.SEVERAL_NODES)
@Isolated("all jobs share the agents")
class MissingAgentIT {
  @Test
  void aJobWaitsForItAndKmrRefuses(Testbed testbed) throws Exception {
    testbed.onNode("node-1", "cat >/mnt/data/local/awaited", "one\n");
    testbed.onNode("node-3", "cat >/mnt/data/local/awaited", "three\n");
    Bucket bucket = testbed.bucket("awaited");
    AppliedJob job;
    try {
      for (String command :
          List.of(
              "create quota no-pods --hard=pods=0",
              "wait quota/no-pods --for=jsonpath={.status.hard.pods}=0",
              "delete pod -l app.kubernetes.io/component=agent --field-selector=spec.nodeName=node-3")) {
        testbed.kubectl().run(command + " -n kube-mapreduce").orFail();
      }
      job =
          testbed.apply(
              "awaited",
              Testbed.STORAGE
                  + Specs.CAT
                  + "input: {paths: ['node://local/awaited']}\noutput: {path: 's3://awaited/out'}");

      job.awaitMessage("the agent on node-3");
      Command.Result listing =
          Command.kmr(testbed.environment(), List.of("ls", "node://local/awaited"));
      assertThat(listing.output()).contains("The agent on node-3 is not running");
      assertThat(listing.exitCode()).isOne();
    } finally {
      testbed.kubectl().run("delete quota no-pods -n kube-mapreduce").orFail();
      testbed.awaitProduct();
    }

    job.awaitSuccess();
    assertThat(bucket.outputLines("out")).containsExactly("one", "three");
  }
}
