package io.kubemapreduce.operator.pod;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.util.ArrayList;
import java.util.List;

/** Builds a job's pods. All of them pass the restricted Pod Security level. */
public record PodFactory(ProductVersion version, String topologyLabel) {

  private static final String LAUNCHER = "/opt/kmr/launch";

  /** The user of our own image. Most other images would run as root, which the pods may not. */
  private static final long USER = 65_532;

  public Pod coordinator(MapReduceJob job, int generation) {
    ContainerBuilder task =
        new ContainerBuilder()
            .withCommand(LAUNCHER, "coordinator")
            .withImage(version.image())
            .withEnv(PodVariables.common(job))
            .withResources(Resources.coordinator(job.defaults().resources().coordinator()))
            .addNewPort()
            .withContainerPort(PodContract.COORDINATOR_PORT)
            .endPort();
    Pod pod =
        new PodBuilder()
            .withMetadata(
                metadata(job, Names.coordinator(job, generation), Role.COORDINATOR, generation)
                    .build())
            .withSpec(complete(new PodSpec(), task, job.getSpec(), Mount.common(job)))
            .build();
    return Images.pin(pod, job.imageIds());
  }

  /**
   * Builds a worker for the coordinator of that generation, which listens at that address or has
   * none as yet. A worker whose images have yet to be checked is not given the address.
   */
  public Pod worker(
      MapReduceJob job, WorkerRequest worker, int generation, String coordinatorAddress)
      throws UnusableSpecException {
    Pod pod = Images.pin(build(job, worker, generation, coordinatorAddress), job.imageIds());
    // A driver runs no task, and is checked before it gets a worker that could.
    return Images.taggedIn(pod).isEmpty() || worker.role() == Role.DRIVER
        ? pod
        : Images.pin(build(job, worker, generation, ""), job.imageIds());
  }

  private Pod build(
      MapReduceJob job, WorkerRequest worker, int generation, String coordinatorAddress)
      throws UnusableSpecException {
    JobSpec spec = job.getSpec();
    boolean maps = worker.role() != Role.REDUCE; // A driver is built as a mapper is.
    String field = maps ? "spec.map" : "spec.reduce";
    PodTemplateSpec template =
        PodTemplates.admit(
            maps ? spec.mapOrDefault().podTemplate() : spec.reduceOrDefault().podTemplate(),
            field + ".podTemplate");
    ResourceRequirements resources =
        Resources.worker(
            maps ? spec.mapOrDefault().resources() : spec.reduceOrDefault().resources(),
            field + ".resources",
            maps ? job.defaults().resources().map() : job.defaults().resources().reduce());

    PodSpec pod = template.getSpec();
    pod.setAffinity(WorkerAffinity.affinity(pod.getAffinity(), worker, topologyLabel));
    Container given = pod.getContainers().stream().findFirst().orElseGet(Container::new);
    List<EnvVar> variables = new ArrayList<>(PodVariables.common(job));
    variables.addAll(PodVariables.workerIdentity(worker.name(), coordinatorAddress));
    String program = worker.role() == Role.DRIVER ? "driver" : "worker";
    ContainerBuilder task =
        given
            .edit()
            .withImage(version.image())
            .withCommand(LAUNCHER, program)
            .withEnv(PodVariables.merge(given.getEnv(), variables))
            .withResources(resources);
    List<Mount> mounts = new ArrayList<>(Mount.common(job));

    if (spec.image() != null) {
      Mount runtime = Mount.runtime();
      mounts.add(runtime);
      pod.getInitContainers().add(0, runtimeInstaller(runtime, job, resources));
      task.withImage(spec.image())
          .withCommand(runtime.path() + "/launch", program)
          .withEnv(PodVariables.merge(List.of(new EnvVar("HOME", "/tmp", null)), task.buildEnv()));
      pod.setSecurityContext(
          new PodSecurityContextBuilder().withRunAsUser(USER).withRunAsGroup(USER).build());
    }
    if (coordinatorAddress.isEmpty()) {
      mounts.add(Mount.introduction());
      template.getMetadata().getAnnotations().put(Labels.INTRODUCTION, "");
    }

    return new PodBuilder()
        .withMetadata(
            metadata(job, Names.worker(job, worker.name()), worker.role(), generation)
                .addToLabels(Labels.WORKER, worker.name())
                .addToLabels(template.getMetadata().getLabels())
                .addToAnnotations(template.getMetadata().getAnnotations())
                .build())
        .withSpec(complete(pod, task, spec, mounts))
        .build();
  }

  /** With the task's resources, it adds nothing to the pod's and passes the same quotas. */
  private Container runtimeInstaller(
      Mount runtime, MapReduceJob job, ResourceRequirements resources) {
    return new ContainerBuilder()
        .withName("kmr-runtime")
        .withImage(version.image())
        .withCommand(LAUNCHER, "copy", runtime.path())
        .withArgs(job.getSpec().runsHadoop() ? List.of("hadoop") : List.of())
        .withVolumeMounts(runtime.volumeMount())
        .withResources(resources)
        .build();
  }

  private ObjectMetaBuilder metadata(MapReduceJob job, String name, Role role, int generation) {
    return Ownership.metadata(job, name)
        .addToLabels(Labels.ROLE, role.label())
        .addToLabels(Labels.GENERATION, Integer.toString(generation))
        .addToAnnotations(Labels.PRODUCT_VERSION, version.toString());
  }

  /** Adds what every pod has. */
  private static PodSpec complete(
      PodSpec template, ContainerBuilder task, JobSpec spec, List<Mount> mounts) {
    PodSpecBuilder pod = template.edit();
    for (Mount mount : mounts) {
      task.addToVolumeMounts(mount.volumeMount());
      if (!mount.isReplacedByOneOf(template.getVolumes())) {
        pod.addToVolumes(mount.volume());
      }
    }
    task.withName(PodContract.CONTAINER);
    return pod.withContainers(restricted(task.build()))
        .withInitContainers(
            template.getInitContainers().stream().map(PodFactory::restricted).toList())
        .withRestartPolicy("Never")
        .withServiceAccountName(spec.serviceAccountName())
        .withAutomountServiceAccountToken(spec.serviceAccountName() != null)
        // A Service named minio would otherwise set MINIO_PORT=tcp://... for the user's program.
        .withEnableServiceLinks(false)
        .build();
  }

  private static Container restricted(Container container) {
    return container
        .edit()
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem(true)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .withNewSeccompProfile(null, "RuntimeDefault")
        .endSecurityContext()
        .build();
  }
}
