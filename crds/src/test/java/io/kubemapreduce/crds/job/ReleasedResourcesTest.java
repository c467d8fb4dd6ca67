package io.kubemapreduce.crds.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Resources as the API server held them under a release. The files never change. */
class ReleasedResourcesTest {
  private static final Path RELEASED = Path.of("src/test/resources/released/0.1.0");

  @ParameterizedTest
  @CsvSource({
    "waiting, PENDING, 0",
    "mid-map, MAPPING, 2",
    "mid-reduce, REDUCING, 3",
    "mid-commit, REDUCING, 3",
    "suspended, SUSPENDED, 2",
    "succeeded, SUCCEEDED, 3",
    "failed, FAILED, 1",
    "java, SUCCEEDED, 1",
    "hadoop, SUCCEEDED, 3"
  })
  void aResourceOpensWithEveryField(String name, Phase phase, int mapsDone) throws IOException {
    String stored = Files.readString(RELEASED.resolve(name + ".json"));
    KubernetesSerialization client = new KubernetesSerialization();

    MapReduceJob job = client.unmarshal(stored, MapReduceJob.class);

    assertThat(client.unmarshal(client.asJson(job), JsonNode.class))
        .isEqualTo(client.unmarshal(stored, JsonNode.class));
    Progress progress = job.getStatus().toProgress();
    assertThat(progress.phase()).isEqualTo(phase);
    assertThat(progress.maps().succeeded()).isEqualTo(mapsDone);
  }
}
