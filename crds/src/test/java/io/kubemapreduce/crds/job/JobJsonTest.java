package io.kubemapreduce.crds.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Phase;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobJsonTest {
  @Test
  void aJobIsWrittenAsItWasRead() {
    String job =
        """
        apiVersion: kubemapreduce.io/v1alpha1
        kind: MapReduceJob
        metadata: {name: count}
        spec:
          input: {paths: [s3://in/], splitSize: 64Mi}
          java: {class: example.Count}
          map: {resources: {limits: {cpu: 2}}, podTemplate: {spec: {anything: [1]}}}
          reduce: {parallelism: 2}
          output: {path: s3://out/}
        status: {phase: Succeeded, summary: {doneMaps: 1/1}}
        """;
    KubernetesSerialization client = new KubernetesSerialization();

    byte[] written = Json.write(client.unmarshal(job, MapReduceJob.class));

    assertThat(client.unmarshal(new String(written, UTF_8), JsonNode.class))
        .isEqualTo(client.unmarshal(job, JsonNode.class));
  }

  @ParameterizedTest
  @CsvSource({
    "16, 16",
    "\"16\", 16",
    "\"+64Mi\", 67108864",
    "\"500k\", 500000",
    "\"1.5Ki\", 1536",
    "\".5Ki\", 512",
    "\"2.Ki\", 2048",
    "\"0.1\", 1",
    "\"1e3\", 1000",
    "\"1E+3\", 1000",
    "\"1E\", 1000000000000000000",
    "\"9e99\", 9223372036854775807"
  })
  void everySizeThatTheSchemaAllowsHasAValue(String json, long bytes) throws IOException {
    assertThat(Json.read(json.getBytes(UTF_8), ByteSize.class).bytes()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "0.0Mi", "-1", "64m", "64MB", "Mi", "1e999999999"})
  void otherSizesAreRefused(String quantity) {
    assertThatIllegalArgumentException().isThrownBy(() -> new ByteSize(quantity));
  }

  @Test
  void aStatusFromALaterOperatorOpens() {
    JobStatus status =
        new KubernetesSerialization()
            .unmarshal(
                "{\"phase\": \"Mapping\", \"later\": 1, \"defaults\": {\"later\": 1}}",
                JobStatus.class);

    assertThat(status.phase()).isEqualTo(Phase.MAPPING);
  }
}
