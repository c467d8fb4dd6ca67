package io.kubemapreduce.operator.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.json.Json;
import io.kubemapreduce.crds.pod.Installation;
import io.kubemapreduce.crds.pod.JobId;
import io.kubemapreduce.crds.pod.JobManifest;
import io.kubemapreduce.crds.pod.JobToken;
import io.kubemapreduce.crds.pod.PodContract;

/** Makes each job's token, and the Secret that carries it and the manifest to the job's pods. */
public final class JobSecrets {
  private final byte[] signingKey;
  private final Installation installation;

  public JobSecrets(byte[] signingKey, Installation installation) {
    this.signingKey = signingKey.clone();
    this.installation = installation;
  }

  public String token(MapReduceJob job) {
    return JobToken.sign(signingKey, idOf(job));
  }

  public Secret secret(MapReduceJob job) {
    JobId id = idOf(job);
    JobManifest manifest =
        new JobManifest(
            id,
            Json.with(job.getSpec(), "storage", job.storageInEffect()),
            installation.splitSize(),
            installation.datasetsOpenTo(id.namespace()));
    return new SecretBuilder()
        .withMetadata(Ownership.metadata(job, Names.secret(job)).build())
        .withImmutable(true)
        .addToStringData(PodContract.TOKEN_FILE, token(job))
        .addToStringData(PodContract.MANIFEST_FILE, new String(Json.write(manifest), UTF_8))
        .build();
  }

  private static JobId idOf(MapReduceJob job) {
    ObjectMeta metadata = job.getMetadata();
    return new JobId(metadata.getNamespace(), metadata.getName(), metadata.getUid());
  }
}
