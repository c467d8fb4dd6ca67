package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestbedExtension.class)
class ElasticityIT {
  @Test
  void mapParallelismChangesWhileTheJobRunsAndCostsNoRetry(Testbed testbed) throws Exception {
    List<String> lines = IntStream.range(10, 50).mapToObj(Integer::toString).toList();
    Bucket bucket = testbed.bucket("elastic");
    bucket.put("in", String.join("\n", lines) + "\n");
    String spec =
        Testbed.STORAGE
            + """
        input: {paths: ['s3://elastic/in'], splitSize: "3"}
        streaming: {mapper: 'until [ -e /tmp/go ] || rm /tmp/step 2>/dev/null; do sleep 0.2; done; cat'}
        output: {path: 's3://elastic/out'}
        map: {parallelism: %d}
        """;
    AppliedJob job = testbed.apply("elastic", spec.formatted(1));
    job.awaitStatus(status -> status.maps().running() == 1);
    assertThat(job.pods("map")).hasSize(1);

    testbed.apply("elastic", spec.formatted(3));
    job.awaitStatus(status -> status.maps().running() == 3);

    // A worker leaves only between tasks, so let each finish one at a time.
    testbed.apply("elastic", spec.formatted(1));
    JobStatus lowered =
        job.awaitStatus(
            status -> job.inMapPods("touch /tmp/step") && job.runningPods("map").size() == 1);
    assertThat(lowered.maps().succeeded()).as("maps done when one pod was left").isLessThan(30);

    job.releaseMaps();
    assertThat(job.awaitSuccess().maps()).isEqualTo(new TaskCounts(40, 0, 40, 0));
    assertThat(job.pods("map")).hasSize(3);
    assertThat(bucket.outputLines("out")).isEqualTo(lines);
  }
}
