package io.kubemapreduce.operator.pod;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.kubemapreduce.crds.job.MapReduceJob;

/** Ties an object to its job, so that it is found by label and deleted with the job. */
final class Ownership {
  private Ownership() {}

  static ObjectMetaBuilder metadata(MapReduceJob job, String name) {
    return new ObjectMetaBuilder()
        .withNamespace(job.getMetadata().getNamespace())
        .withName(name)
        .addToLabels(Labels.JOB, Names.labelValue(job))
        .addNewOwnerReference()
        .withApiVersion(job.getApiVersion())
        .withKind(job.getKind())
        .withName(job.getMetadata().getName())
        .withUid(job.getMetadata().getUid())
        .withController(true)
        .endOwnerReference();
  }
}
