package io.kubemapreduce.cli.setup;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.kubemapreduce.cli.cluster.ClusterStorage;
import io.kubemapreduce.cli.cluster.InstalledProduct;
import io.kubemapreduce.cli.cluster.Rights;
import io.kubemapreduce.cli.cluster.Shipment;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.node.ApiErrors;
import io.kubemapreduce.crds.node.NodeViews;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.storage.Store;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Checks what a job needs of a cluster. A fault comes with its remedy. */
final class Doctor {
  private static final String INSTALL =
      "install the Helm chart in deploy/chart, or run kubectl apply -k deploy.";
  private static final int NODES_NAMED = 5;

  /** How a check came out. Only a problem keeps jobs from running. */
  enum Verdict {
    OK,
    WARNING,
    PROBLEM,
    SKIPPED
  }

  /** The outcome of one check. */
  record Outcome(Verdict verdict, String text) {}

  private interface Check {
    Outcome run() throws IOException;
  }

  private final KubernetesClient kubernetes;
  private final BiConsumer<String, Outcome> listener;

  /** Tells the listener of each check's subject and outcome. */
  Doctor(KubernetesClient kubernetes, BiConsumer<String, Outcome> listener) {
    this.kubernetes = kubernetes;
    this.listener = listener;
  }

  /** Checks the storage of the given job or, if there is none, that of the namespace's newest. */
  void examine(Optional<JobSpec> job, @Nullable String endpoint) {
    String version = kubernetes.getKubernetesVersion().getGitVersion();
    listener.accept(
        "cluster",
        new Outcome(Verdict.OK, "Kubernetes " + version + " at " + kubernetes.getMasterUrl()));
    check("CRD", this::crd);
    check("operator", this::operator);
    check("agents", this::agents);
    check("zones", this::zones);
    check("storage", () -> storage(job.isPresent() ? job : newestSpec(), endpoint));
  }

  private void check(String subject, Check check) {
    Outcome outcome;
    try {
      outcome = check.run();
    } catch (FatalException | IOException e) {
      outcome = new Outcome(Verdict.PROBLEM, ApiErrors.describe(e));
    } catch (KubernetesClientException e) {
      if (!Rights.areLacking(e)) {
        throw e;
      }
      outcome =
          new Outcome(
              Verdict.SKIPPED,
              "An administrator can check this: " + e.getStatus().getMessage() + ".");
    }
    listener.accept(subject, outcome);
  }

  private boolean hasCrd() {
    return kubernetes.getApiResources(MapReduceJob.GROUP + "/" + MapReduceJob.VERSION) != null;
  }

  private Outcome crd() {
    return hasCrd()
        ? new Outcome(Verdict.OK, "The cluster knows " + MapReduceJob.KIND + ".")
        : new Outcome(
            Verdict.PROBLEM, "The cluster does not know " + MapReduceJob.KIND + "; " + INSTALL);
  }

  private Outcome operator() {
    List<Pod> pods = InstalledProduct.pods(kubernetes, "operator");
    if (pods.isEmpty()) {
      return new Outcome(
          Verdict.PROBLEM,
          "It has no pod. If kubectl -n kube-mapreduce describe deployment kmr-operator does not say why, "
              + INSTALL);
    }
    return pods.stream().anyMatch(Readiness::isPodReady)
        ? new Outcome(Verdict.OK, "It is ready.")
        : new Outcome(Verdict.PROBLEM, whyNotReady(pods.get(0)));
  }

  private Outcome agents() {
    List<Pod> pods = InstalledProduct.pods(kubernetes, "agent");
    List<NodeView> nodes =
        NodeViews.of(nodes(), pods, InstalledProduct.agents(kubernetes), "").stream()
            .filter(node -> node.ready() && node.hasAgent())
            .toList();
    List<String> lacking =
        nodes.stream().filter(node -> node.agentAddress() == null).map(NodeView::name).toList();
    if (nodes.isEmpty()) {
      return new Outcome(
          Verdict.PROBLEM,
          "No ready node is meant to have one; see kubectl -n kube-mapreduce describe daemonset kmr-agent.");
    }
    if (lacking.isEmpty()) {
      return new Outcome(Verdict.OK, "One is ready on each of " + nodes.size() + " nodes.");
    }
    String why =
        pods.stream()
            .filter(pod -> lacking.contains(pod.getSpec().getNodeName()))
            .findFirst()
            .map(Doctor::whyNotReady)
            .orElse(
                "See kubectl -n kube-mapreduce describe daemonset kmr-agent. Its namespace must allow hostPath volumes.");
    return new Outcome(
        lacking.size() == nodes.size() ? Verdict.PROBLEM : Verdict.WARNING,
        "None is ready on "
            + some(lacking)
            + ", so no task runs there, and jobs on datasets wait. "
            + why);
  }

  private Outcome zones() throws IOException {
    String label = InstalledProduct.settings(kubernetes).topologyLabel();
    List<NodeView> nodes = NodeViews.of(nodes(), List.of(), null, label);
    List<String> unlabelled =
        nodes.stream().filter(node -> node.zone() == null).map(NodeView::name).toList();
    return unlabelled.isEmpty()
        ? new Outcome(
            Verdict.OK,
            "The nodes are in "
                + some(nodes.stream().map(NodeView::zone).distinct().toList())
                + ".")
        : new Outcome(
            Verdict.WARNING,
            "No zone is known for %s, so maps cannot prefer one; run kubectl label node NODE %s=ZONE."
                .formatted(some(unlabelled), label));
  }

  private Outcome storage(Optional<JobSpec> job, @Nullable String endpoint) throws IOException {
    Optional<Location> probe =
        job.flatMap(Shipment::besideOutput)
            .map(folder -> folder.child("probe-" + UUID.randomUUID()));
    if (job.isEmpty() || probe.isEmpty()) {
      return new Outcome(
          Verdict.SKIPPED, "Give a job's file with an s3:// output, to check its storage.");
    }
    try (ClusterStorage storage =
        ClusterStorage.ofNewJob(kubernetes, kubernetes.getNamespace(), job.get(), endpoint)) {
      Store store = storage.stores().of(probe.get());
      store.create(probe.get(), new byte[] {1});
      boolean overwrites = store.create(probe.get(), new byte[] {2});
      store.delete(probe.get());
      return overwrites
          ? new Outcome(
              Verdict.PROBLEM,
              "The service ignores If-None-Match, on which the commit rests; upgrade it, or use another.")
          : new Outcome(
              Verdict.OK,
              "The job's keys can write to the bucket "
                  + probe.get().root()
                  + ", and conditional writes work.");
    }
  }

  private Optional<JobSpec> newestSpec() {
    return !hasCrd()
        ? Optional.empty()
        : kubernetes.resources(MapReduceJob.class).list().getItems().stream()
            .max(Comparator.comparing(job -> job.getMetadata().getCreationTimestamp()))
            .map(MapReduceJob::getSpec);
  }

  private List<Node> nodes() {
    return kubernetes.nodes().list().getItems();
  }

  private static String whyNotReady(Pod pod) {
    String reason =
        pod.getStatus().getContainerStatuses().stream()
            .map(container -> container.getState().getWaiting())
            .filter(Objects::nonNull)
            .map(waiting -> requireNonNullElse(waiting.getReason(), "waiting"))
            .findFirst()
            .orElse(pod.getStatus().getPhase());
    String name = pod.getMetadata().getName();
    return "The pod %s is not ready (%s); %s."
        .formatted(
            name,
            reason,
            PodContract.IMAGE_PULL_REASONS.contains(reason)
                ? "push the image, and set its name in the chart's values"
                : "see kubectl -n kube-mapreduce describe pod " + name);
  }

  private static String some(List<String> names) {
    return names.size() <= NODES_NAMED
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, NODES_NAMED))
            + " and "
            + (names.size() - NODES_NAMED)
            + " more";
  }
}
