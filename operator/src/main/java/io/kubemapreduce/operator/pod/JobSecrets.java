package io.kubemapreduce.operator.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kubemapreduce.crds.installation.Installation;
import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.transport.JobToken;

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
            installation.datasetsOpenTo(id.namespace()),
            job.resumes());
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
