package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A job is suspended in mid-map, its image's tag is moved, and it goes on with new pods. */
@ExtendWith(TestbedExtension.class)
@Tag(TestbedExtension.SEVERAL_NODES)
class MovedImageIT {
  /** Of the two, only this has /opt/java. */
  private static final String OLD = "localhost/jre:25";

  private static final String NEW = "localhost/python:3";
  private static final String IMAGES = "ctr -n k8s.io images ";

  private final Testbed testbed;

  MovedImageIT(Testbed testbed) {
    this.testbed = testbed;
  }

  @Test
  void anImageWithADigestIsKept() throws Exception {
    // A pull from a registry leaves this second name.
    onNodes(
        IMAGES
            + "tag --force %1$s localhost/pulled@$(%2$s ls name==%1$s | grep -o 'sha256:[0-9a-f]*')"
                .formatted(OLD, IMAGES));

    AppliedJob job = moveTagUnder("pulled");

    job.releaseMaps();
    job.awaitSuccess();
    assertThat(testbed.bucket("pulled").outputLines("out")).containsExactly("aaa old", "zzz old");
  }

  @Test
  void anImageThatWasLoadedFailsTheJobByName() throws Exception {
    AppliedJob job = moveTagUnder("loaded");

    job.releaseMaps();
    assertThat(job.awaitFailure()).startsWith("The image \"localhost/loaded:1\" is not the one");
    assertThat(testbed.bucket("loaded").keys("out/"))
        .containsExactly("out/_kmr/" + job.uid() + "/history");
  }

  private AppliedJob moveTagUnder(String name) throws Exception {
    String image = "localhost/" + name + ":1";
    onNodes(IMAGES + "tag --force " + OLD + " " + image);
    testbed.bucket(name).put("in", "aaa\nzzz\n");
    AppliedJob job =
        testbed.apply(
            name,
            Testbed.STORAGE
                + """
        image: %2$s
        input: {paths: ['s3://%1$s/in'], splitSize: "4"}
        streaming:
          mapper: >-
            read -r word || exit 0; until [ $word = aaa -o -e /tmp/go ]; do sleep 0.2; done;
            [ -d /opt/java ] && echo $word old || echo $word new
        map: {parallelism: 1}
        reduce: {partitions: 0}
        output: {path: 's3://%1$s/out'}
        """
                    .formatted(name, image));
    job.awaitStatus(status -> status.maps().succeeded() == 1);
    job.patchSpec("{\"suspend\": true}");
    job.awaitStatus(status -> status.phase() == Phase.SUSPENDED && job.pods().isEmpty());
    onNodes(IMAGES + "tag --force " + NEW + " " + image);
    job.patchSpec("{\"suspend\": false}");
    return job;
  }

  private void onNodes(String script) {
    List.of("node-1", "node-2", "node-3").forEach(node -> testbed.onNode(node, script, ""));
  }
}
