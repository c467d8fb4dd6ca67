package io.kubemapreduce.runtime.runner.pod;

import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.runner.compiler.PlanCompiler;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.StoreRetries;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.transport.Client;
import io.kubemapreduce.runtime.transport.security.Credential;
import io.kubemapreduce.runtime.transport.security.Identity;
import io.kubemapreduce.runtime.transport.security.TransportSecurity;
import io.kubemapreduce.runtime.worker.shuffle.AgentClient;
import io.kubemapreduce.runtime.worker.shuffle.NodeDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What the pods of a coordinator, a worker and a driver are all given. */
final class PodEnvironment {
  private static final Duration FIRST_CONTACT_TIMEOUT = Duration.ofMinutes(2);

  final JobManifest manifest;
  final TransportSecurity security;
  final PlanCompiler compiler;
  final Stores stores;

  PodEnvironment() throws IOException {
    Path directory = Path.of(PodContract.JOB_DIRECTORY);
    manifest =
        Json.read(
            Files.readAllBytes(directory.resolve(PodContract.MANIFEST_FILE)), JobManifest.class);
    Path credential = Path.of(PodContract.CREDENTIAL_DIRECTORY);
    security =
        TransportSecurity.of(
            Credential.read(credential),
            !Files.exists(credential.resolve(PodContract.PLAINTEXT_FILE)));
    S3Settings settings =
        new S3Settings(
            PlanCompiler.serviceOf(manifest.spec().storageOrDefault()),
            System.getenv(),
            FIRST_CONTACT_TIMEOUT);
    Path keys = Path.of(PodContract.KEYS_DIRECTORY);
    // A Secret that was made after the pod reaches its variables first, and the mount a minute
    // later.
    S3Settings s3 =
        Files.exists(keys.resolve(PodContract.ACCESS_KEY)) ? settings.withKeysIn(keys) : settings;
    stores = new Stores(s3);
    stores.retries().setTimeout(StoreRetries.LONG_TIMEOUT);

    if (System.getenv(PodContract.PLANNED_VARIABLE) != null) {
      stores.retries().noteAnswered();
    }
    compiler = new PlanCompiler(manifest, Path.of("/")); // Paths on a cluster are absolute.
  }

  /**
   * Makes the first request to S3, which is slow for the classes that it loads, before a task has
   * to.
   */
  void warmUp() {
    try {
      Location output = Location.parse(manifest.spec().outputPath().resolve());
      stores.of(output).stat(output);
    } catch (IOException | FatalException e) {
      // The first task will meet the same fault, and report it.
    }
  }

  Client coordinatorClient() {
    return new Client(security, Identity.of(manifest.id()));
  }

  AgentClient agents(String ownNode, Operation<List<NodeView>> nodes) {
    return new AgentClient(new Client(security, Identity.AGENT), new NodeDirectory(ownNode, nodes));
  }
}
