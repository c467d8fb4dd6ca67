package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Jobs are told to stop when their part files have appeared, and {@code _SUCCESS} has not. */
@ExtendWith(TestbedExtension.class)
class StoppedCommitIT {
  /** Passes requests on to MinIO, but drops those that write _SUCCESS until it has /tmp/go. */
  private static final String GATE =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: commit-gate}
      spec:
        terminationGracePeriodSeconds: 0
        containers:
          - name: gate
            image: %s
            command:
              - python3
              - -c
              - |
                import os, re, select, socket, socketserver
                class Gate(socketserver.BaseRequestHandler):
                    def handle(self):
                        with socket.create_connection(("minio.default.svc", 9000)) as s3:
                            while True:
                                source = select.select([self.request, s3], [], [])[0][0]
                                data = source.recv(65536)
                                if not data or re.match(b"PUT [^ ]*/_SUCCESS ", data) and not os.path.exists("/tmp/go"):
                                    return
                                (self.request if source is s3 else s3).sendall(data)
                socketserver.ThreadingTCPServer(("", 9000), Gate).serve_forever()
      """;

  @Test
  void aSuspendedJobAndADeletedOneFinishWithNewCoordinators(Testbed testbed) throws Exception {
    testbed.kubectl().apply(GATE.formatted(testbed.pythonImage())).orFail();
    testbed.kubectl().run("wait --timeout=2m --for=condition=Ready pod/commit-gate").orFail();
    String gate = testbed.kubectl().run("get pod/commit-gate -o jsonpath={.status.podIP}").orFail();
    Bucket bucket = testbed.bucket("mid-commit");
    bucket.put("in", "line\n");
    String spec =
        Specs.CAT
            + """
        storage: {endpoint: 'http://%s:9000', credentialsSecret: minio}
        input: {paths: ['s3://mid-commit/in']}
        reduce: {partitions: 0}
        output: {path: 's3://mid-commit/%s'}
        """;
    AppliedJob suspended = testbed.apply("commit-suspended", spec.formatted(gate, "suspended"));
    AppliedJob deleted = testbed.apply("commit-deleted", spec.formatted(gate, "deleted"));
    AppliedJob cascaded = testbed.apply("commit-cascaded", spec.formatted(gate, "cascaded"));
    eventually()
        .until(
            () ->
                bucket.keys("").stream().filter(key -> key.endsWith("/part-m-00000")).count() == 3);

    suspended.patchSpec("{\"suspend\": true}");
    deleted.delete();
    // This takes the pods and the Secret away at once, whatever the finalizer.
    testbed.kubectl().run("delete --cascade=foreground --wait=false mrj/commit-cascaded").orFail();
    for (AppliedJob job : List.of(suspended, deleted)) {
      job.awaitMessage("has begun its commit");
      Pod first = job.pods("coordinator").get(0);
      testbed.client().resource(first).withTimeout(2, TimeUnit.MINUTES).delete();
    }
    testbed.kubectl().run("exec commit-gate -- touch /tmp/go").orFail();

    suspended.awaitSuccess();
    eventually().until(() -> !deleted.exists() && !cascaded.exists());
    assertThat(bucket.keys(""))
        .contains("suspended/_SUCCESS", "deleted/_SUCCESS", "cascaded/_SUCCESS");
    testbed.kubectl().run("delete pod/commit-gate").orFail();
  }

  @Test
  void aSuspendedJobThatIsDeletedCleansUp(Testbed testbed) throws Exception {
    GatedJob gated = new GatedJob(testbed, "shelved", "reduce-00001");
    AppliedJob job = gated.start();
    gated.awaitHeld("reduce-00001");
    job.patchSpec("{\"suspend\": true}");
    job.awaitStatus(status -> status.phase() == Phase.SUSPENDED && job.pods().isEmpty());
    assertThat(gated.unfinishedUploads()).isOne();

    job.delete();

    eventually().until(() -> !job.exists());
    assertThat(gated.unfinishedUploads()).isZero();
    assertThat(gated.bucket().keys("out/")).containsExactly("out/_kmr/" + job.uid() + "/history");
  }
}
