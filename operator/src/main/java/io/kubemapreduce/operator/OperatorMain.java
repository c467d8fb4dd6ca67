package io.kubemapreduce.operator;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.kubemapreduce.crds.pod.Installation;
import io.kubemapreduce.crds.pod.PodContract;
import io.kubemapreduce.operator.pod.JobSecrets;
import io.kubemapreduce.operator.pod.PodFactory;
import java.io.IOException;
import java.nio.file.Path;

/** Starts the operator in its pod. */
public final class OperatorMain {
  private static final String POD_NAME_VARIABLE = "KMR_POD_NAME";
  private static final String OPERATOR_CONTAINER = "operator";

  private OperatorMain() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    KubernetesClient client = new KubernetesClientBuilder().build();
    String namespace = client.getNamespace();
    Installation installation = Installation.read(Path.of(PodContract.INSTALLATION_FILE));
    JobSecrets secrets = new JobSecrets(SigningKey.readOrCreate(client, namespace), installation);
    PodFactory pods = new PodFactory(ownImage(client), installation.topologyLabel());

    JobReconciler reconciler = new JobReconciler(namespace, installation, pods, secrets);
    LeaderElectionConfiguration election =
        LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("kmr-operator")
            .withLeaseNamespace(namespace)
            .withLeaderCallbacks(new LeaderCallbacks(reconciler::lead, () -> {}, leader -> {}))
            .build();
    Operator operator =
        new Operator(
            settings ->
                settings.withKubernetesClient(client).withLeaderElectionConfiguration(election));
    operator.register(reconciler);
    operator.start();
    Thread.currentThread().join();
  }

  /** Jobs run the operator's image by default, so an installation names its image only once. */
  private static String ownImage(KubernetesClient client) {
    String name =
        requireNonNull(System.getenv(POD_NAME_VARIABLE), POD_NAME_VARIABLE + " is not set");
    return client.pods().withName(name).require().getSpec().getContainers().stream()
        .filter(container -> container.getName().equals(OPERATOR_CONTAINER))
        .findFirst()
        .orElseThrow()
        .getImage();
  }
}
