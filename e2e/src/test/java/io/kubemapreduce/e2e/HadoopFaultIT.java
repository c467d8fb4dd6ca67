package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Outages;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Faults between the maps and the reduces of Hadoop's examples. */
@ExtendWith(TestbedExtension.class)
@Isolated("it takes a node away")
@Tag("extended")
class HadoopFaultIT {
  private final Testbed testbed;

  HadoopFaultIT(Testbed testbed) {
    this.testbed = testbed;
  }

  @Test
  @Tag(TestbedExtension.SEVERAL_NODES)
  void teraSortValidatesThoughTheNodeOfItsMapsStops() throws Exception {
    HadoopExamples examples = new HadoopExamples(testbed, "tera");
    JobStatus made = examples.start("teragen 20000 ~/rows").awaitSuccess();
    String node =
        testbed.operators().get(0).getSpec().getNodeName().equals("node-3") ? "node-2" : "node-3";

    try (Outages outages = new Outages(testbed)) {
      outages.scheduleOnlyOn("node-1");
      AppliedJob sort =
          examples.start(
              "terasort -Dmapreduce.job.reduces=2 ~/rows ~/sorted",
              heldUntil("map", "tera-maps") + heldUntil("reduce", "tera-reduces"));
      eventually().until(() -> nodesOf(sort, "driver").contains("node-1"));
      outages.scheduleOnlyOn(node);
      release("tera-maps");
      awaitMaps(sort);
      assertThat(nodesOf(sort, "map")).containsOnly(node);

      outages.scheduleOnlyOn("node-1");
      outages.stop(node);
      release("tera-reduces");

      sort.awaitSuccess();
      assertThat(nodesOf(sort, "map")).contains("node-1");
    }

    examples.start("teravalidate ~/sorted ~/report").awaitSuccess();
    long checksum =
        made.counters().get("org.apache.hadoop.examples.terasort.TeraGen$Counters.CHECKSUM");
    assertThat(examples.bucket().outputLines("report"))
        .containsExactly("checksum\t" + Long.toHexString(checksum));
  }

  @Test
  void aJobFailsClearlyWithItsDriverAndPublishesNothing() throws Exception {
    HadoopExamples examples = new HadoopExamples(testbed, "lost-driver");
    AppliedJob job = countUpToTheReduces(examples, "never");

    testbed.client().resource(job.pods("driver").get(0)).delete();

    assertThat(job.awaitFailure()).contains("The driver was lost");
    assertThat(examples.bucket().keys("counts/")).allMatch(key -> key.startsWith("counts/_kmr/"));
  }

  @Test
  void aNewCoordinatorRunsTheDriverAgain() throws Exception {
    HadoopExamples examples = new HadoopExamples(testbed, "lost-coordinator");
    AppliedJob job = countUpToTheReduces(examples, "second-run");
    String firstDriver = job.pods("driver").get(0).getMetadata().getName();

    testbed.client().resource(job.pods("coordinator").get(0)).delete();
    job.awaitStatus(
        status ->
            job.pods("driver").stream()
                .anyMatch(pod -> !pod.getMetadata().getName().equals(firstDriver)));
    release("second-run");

    job.awaitSuccess();
    assertThat(examples.bucket().outputLines("counts")).containsExactly("river\t2", "road\t1");
  }

  private static AppliedJob countUpToTheReduces(HadoopExamples examples, String gate)
      throws Exception {
    examples.bucket().put("words", "river road\nriver\n");
    AppliedJob job = examples.start("wordcount ~/words ~/counts", heldUntil("reduce", gate));
    awaitMaps(job);
    eventually().until(() -> !job.pods("reduce").isEmpty());
    return job;
  }

  /** The role's pods cannot start until that ConfigMap exists. A driver counts as a mapper. */
  private static String heldUntil(String role, String gate) {
    return "%s: {podTemplate: {spec: {containers: [{name: task, envFrom: [{configMapRef: {name: %s}}]}]}}}\n"
        .formatted(role, gate);
  }

  private void release(String gate) {
    testbed.kubectl().run("create configmap -n default " + gate).orFail();
  }

  private static void awaitMaps(AppliedJob job) {
    job.awaitStatus(
        status ->
            status.maps() != null
                && status.maps().total() > 0
                && status.maps().succeeded() == status.maps().total());
  }

  private static List<String> nodesOf(AppliedJob job, String role) {
    return job.pods(role).stream().map(pod -> pod.getSpec().getNodeName()).toList();
  }
}
