package io.kubemapreduce.crds.job;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** One run of a MapReduce program over some input. */
@Group("kubemapreduce.io")
@Version("v1alpha1")
@ShortNames("mrj")
public final class MapReduceJob extends CustomResource<JobSpec, JobStatus> implements Namespaced {
  private static final long serialVersionUID = 1;
}
