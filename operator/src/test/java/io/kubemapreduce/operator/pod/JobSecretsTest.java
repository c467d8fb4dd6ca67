package io.kubemapreduce.operator.pod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.json.Json;
import io.kubemapreduce.crds.pod.Dataset;
import io.kubemapreduce.crds.pod.Installation;
import io.kubemapreduce.crds.pod.JobManifest;
import io.kubemapreduce.crds.pod.JobToken;
import io.kubemapreduce.crds.pod.PodContract;
import io.kubemapreduce.operator.Fixtures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobSecretsTest {
  @Test
  void theManifestNamesOnlyTheDatasetsOfTheJobsNamespace() throws Exception {
    Dataset open = new Dataset("logs", false, false, List.of("team"));
    Dataset closed = new Dataset("payroll", false, false, List.of("finance"));
    byte[] key = {1, 2, 3};
    Map<String, String> entries =
        new JobSecrets(
                key, new Installation(null, null, null, null, List.of(open, closed), null, null))
            .secret(Fixtures.job(""))
            .getStringData();

    JobManifest manifest =
        Json.read(entries.get(PodContract.MANIFEST_FILE).getBytes(UTF_8), JobManifest.class);
    assertThat(manifest.datasets()).containsExactly(open);
    assertThat(entries).containsEntry(PodContract.TOKEN_FILE, JobToken.sign(key, manifest.id()));
  }
}
