package io.kubemapreduce.e2e.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.testcontainers.containers.MinIOContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

/** One k3s node and MinIO, in Docker. It needs docker, kubectl and helm on the path. */
final class K3sCluster implements Cluster {
  /** As in {@code deploy/chart/values.yaml}. */
  private static final String IMAGE = "localhost/kube-mapreduce:dev";

  private static final String MINIO_SERVICE =
      """
      apiVersion: v1
      kind: Service
      metadata: {name: minio, namespace: default}
      spec: {ports: [{port: 9000}]}
      ---
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: minio, namespace: default, labels: {kubernetes.io/service-name: minio}}
      addressType: IPv4
      ports: [{name: "", port: 9000}]
      endpoints: [{addresses: [%s]}]
      """;

  private final Network network = Network.newNetwork();
  private final MinIOContainer minio =
      new MinIOContainer("minio/minio:RELEASE.2025-09-07T16-13-09Z").withNetwork(network);
  private final K3sContainer k3s =
      new K3sContainer(DockerImageName.parse("rancher/k3s:v1.34.1-k3s1")).withNetwork(network);

  private K3sCluster() {}

  static K3sCluster start() throws IOException {
    K3sCluster cluster = new K3sCluster();
    cluster.minio.start();
    cluster.k3s.start();
    Files.writeString(cluster.kubeconfig(), cluster.k3s.getKubeConfigYaml());
    cluster.loadImage();
    cluster.install();
    return cluster;
  }

  @Override
  public Path kubeconfig() {
    return Command.ROOT.resolve("e2e/target/k3s.yaml");
  }

  @Override
  public String kubectl() {
    return "kubectl";
  }

  @Override
  public String pythonImage() {
    return "python:3.13-slim";
  }

  @Override
  public String helm() {
    return "helm";
  }

  @Override
  public String s3Endpoint() {
    return minio.getS3URL();
  }

  @Override
  public List<String> onNode(String node) {
    return List.of("docker", "exec", "--interactive", k3s.getContainerId());
  }

  @Override
  public void close() {
    k3s.close();
    minio.close();
    network.close();
  }

  private void loadImage() {
    Command.run("docker", "build", "--file", "deploy/Dockerfile", "--tag", IMAGE, ".").orFail();
    String copy =
        "docker save \"$0\" | docker exec --interactive \"$1\" ctr --namespace k8s.io images import -";
    Command.run("bash", "-o", "pipefail", "-c", copy, IMAGE, k3s.getContainerId()).orFail();
  }

  private void install() {
    String minioAddress =
        minio
            .getContainerInfo()
            .getNetworkSettings()
            .getNetworks()
            .values()
            .iterator()
            .next()
            .getIpAddress();
    Kubectl kubectl = new Kubectl(this);
    kubectl.apply(MINIO_SERVICE.formatted(minioAddress)).orFail();
    kubectl.run("apply -f e2e/minio-secret.yaml").orFail();
    new Helm(this).install(Helm.CHART).orFail();
  }
}
