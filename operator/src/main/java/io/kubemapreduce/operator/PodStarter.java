package io.kubemapreduce.operator;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable.Validation;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.operator.decide.Decision;
import io.kubemapreduce.operator.decide.QuotaQueue;
import io.kubemapreduce.operator.observe.ClusterCache;
import io.kubemapreduce.operator.observe.Observation;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.operator.pod.JobSecrets;
import io.kubemapreduce.operator.pod.Labels;
import io.kubemapreduce.operator.pod.PodFactory;
import io.kubemapreduce.operator.pod.UnusableSpecException;
import io.kubemapreduce.operator.status.Statuses;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import io.micrometer.core.instrument.Metrics;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates what a decision calls for, and says in the job's progress what the API server refused.
 */
record PodStarter(
    KubernetesClient client,
    ClusterCache cache,
    PodFactory pods,
    JobSecrets secrets,
    QuotaQueue quotas) {
  private static final Logger LOG = LoggerFactory.getLogger(PodStarter.class);
  private static final int HTTP_UNPROCESSABLE = 422;

  /** How the API server opens a refusal. It names an object that the user has never seen. */
  private static final Pattern PREAMBLE =
      Pattern.compile("^\\w+ (\"[^\"]*\" is \\w+|in version \"v1\" cannot be handled as a \\w+): ");

  /** Returns the decision's progress, amended by any refusal. */
  Progress start(MapReduceJob job, Observation observation, Decision decision) {

    if (!decision.startsPods()) {
      return decision.progress();
    }
    QuotaQueue.Ticket ticket = QuotaQueue.Ticket.of(job);
    try {
      if (decision.startCoordinator().isPresent()) {
        startCoordinator(job, observation, decision.startCoordinator().getAsInt());
      }
      for (WorkerRequest worker : decision.startWorkers()) {
        ObservedPod coordinator = observation.coordinator().orElseThrow();
        String address = coordinator.coordinatorAddress().orElseThrow();
        createPod(pods.worker(job, worker, coordinator.generation(), address));
      }
      quotas.noteServed(ticket, observation, decision);
      return decision.progress();
    } catch (UnusableSpecException e) {
      return decision.progress().failed(requireNonNull(e.getMessage()));
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN && reason(e).contains("exceeded quota")) {
        quotas.noteRefused(ticket, observation, decision);
        return decision.progress().withMessage("Waiting for the namespace's quota: " + reason(e));
      }
      if (isNamespaceGoing(e)) {
        // The job's finalizer must not hold the namespace up, since no pod will ever start there.
        return Statuses.givenUp(decision.progress(), "The job's namespace was deleted.");
      }
      return switch (e.getCode()) {
        // Pod Security or a missing service account: either may yet change.

        case HttpURLConnection.HTTP_FORBIDDEN ->
            decision.progress().withMessage("The cluster refuses a pod for now: " + reason(e));
        case HttpURLConnection.HTTP_BAD_REQUEST, HTTP_UNPROCESSABLE ->
            decision.progress().failed("The job's pods are not valid: " + reason(e));
        default -> throw e;
      };
    }
  }

  private void startCoordinator(MapReduceJob job, Observation observation, int generation)
      throws UnusableSpecException {
    if (!isStillUnfinished(job)) {
      return;
    }
    JobSpec spec = job.getSpec();

    boolean isNew = generation == 1 && !Statuses.progressOf(job.getStatus()).hasTasks();
    for (Role role : WorkerNeeds.roles(spec)) {
      if (isNew && isCustomised(spec, role)) {
        dryRunWorker(job, role);
      }
    }
    createIfAbsent(secrets.secret(job));
    createPod(pods.coordinator(job, generation));
    if (isNew) {
      startEarlyWorkers(job, new JobImages(job, pods.version().image(), observation.pods()));
    }
  }

  private void startEarlyWorkers(MapReduceJob job, JobImages images) throws UnusableSpecException {
    try {
      for (WorkerRequest worker : WorkerNeeds.earlyWorkers(images)) {
        createPod(pods.worker(job, worker, 1, ""));
      }
    } catch (KubernetesClientException e) {
      LOG.debug("No early worker; one is asked for later", e);
    }
  }

  private static boolean isCustomised(JobSpec spec, Role role) {
    return role == Role.MAP
        ? spec.mapOrDefault().podTemplate() != null || spec.mapOrDefault().resources() != null
        : spec.reduceOrDefault().podTemplate() != null
            || spec.reduceOrDefault().resources() != null;
  }

  /** Asks the API server itself: a cache that lags must not make an ended job run again. */
  private boolean isStillUnfinished(MapReduceJob job) {
    MapReduceJob stored = client.resource(job).get();
    return stored != null
        && stored.getMetadata().getUid().equals(job.getMetadata().getUid())
        && !Statuses.progressOf(stored.getStatus()).phase().hasEnded();
  }

  /** A dry run, so that a mistake in the reducers' template does not wait for the maps to end. */
  private void dryRunWorker(MapReduceJob job, Role role) throws UnusableSpecException {
    Pod pod = pods.worker(job, new WorkerRequest(role.label(), role, null, null, false), 1, "");
    client.resource(pod).dryRun().fieldValidation(Validation.STRICT).create();
  }

  private void createPod(Pod pod) {
    Optional<Pod> created = createIfAbsent(pod);
    if (created.isPresent()) {
      cache.remember(created.get());
      ObjectMeta metadata = created.get().getMetadata();
      String role = metadata.getLabels().getOrDefault(Labels.ROLE, "");
      Metrics.counter("kmr.pods.started", "role", role).increment();
      LOG.info("Created pod {}/{}", metadata.getNamespace(), metadata.getName());
    }
  }

  private <T extends HasMetadata> Optional<T> createIfAbsent(T resource) {
    try {
      return Optional.of(client.resource(resource).create());
    } catch (KubernetesClientException e) {
      if (e.getStatus() != null && "AlreadyExists".equals(e.getStatus().getReason())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static boolean isNamespaceGoing(KubernetesClientException refusal) {
    return Optional.ofNullable(refusal.getStatus()).map(Status::getDetails).stream()
        .flatMap(details -> details.getCauses().stream())
        .anyMatch(cause -> "NamespaceTerminating".equals(cause.getReason()));
  }

  private static String reason(KubernetesClientException refusal) {
    String message =
        Optional.ofNullable(refusal.getStatus())
            .map(Status::getMessage)
            .orElse("status " + refusal.getCode());
    return PREAMBLE.matcher(message).replaceFirst("") + ".";
  }
}
