package io.kubemapreduce.runtime.runner.pod;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.kubemapreduce.crds.installation.Installation;
import io.kubemapreduce.runtime.agent.Agent;
import io.kubemapreduce.runtime.agent.BlockCache;
import io.kubemapreduce.runtime.agent.DatasetRoutes;
import io.kubemapreduce.runtime.agent.Datasets;
import io.kubemapreduce.runtime.agent.JobDirectories;
import io.kubemapreduce.runtime.agent.ShuffleCleaner;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.transport.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** A node's agent. It runs until it is killed. */
public final class AgentMain {
  private static final long SWEEP_MILLIS = 1_000;

  private AgentMain() {}

  public static void main(String[] args) throws IOException {
    JobDirectories jobs = new JobDirectories(Path.of(PodContract.AGENT_DATA_DIRECTORY));
    Installation installation = Installation.read(Path.of(PodContract.INSTALLATION_FILE));
    Datasets datasets = new Datasets(installation, Path.of(PodContract.DATASETS_DIRECTORY));
    Agent agent =
        new Agent(
            Files.readAllBytes(Path.of(PodContract.SIGNING_KEY_FILE)),
            jobs,
            datasets,
            new BlockCache(
                Path.of(PodContract.AGENT_DATA_DIRECTORY), installation.cacheSize().bytes()));
    KubernetesClient kubernetes = new KubernetesClientBuilder().build();
    Server forJobs = new Server(new InetSocketAddress(PodContract.AGENT_PORT), agent);
    Server forPeople =
        new Server(
            new InetSocketAddress(PodContract.DATASET_PORT),
            new DatasetRoutes(datasets, kubernetes));
    Server forPrometheus =
        new Server(new InetSocketAddress(PodContract.METRICS_PORT), agent.metrics());
    try (kubernetes;
        forJobs;
        forPeople;
        forPrometheus) {
      ShuffleCleaner cleaner = new ShuffleCleaner(kubernetes, jobs);
      while (true) {
        cleaner.sweep();
        Threads.sleep(SWEEP_MILLIS);
      }
    }
  }
}
