package io.kubemapreduce.e2e.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The three nodes of {@code e2e/sandbox}. */
final class SandboxCluster implements Cluster {
  private static final String SANDBOX = Command.ROOT.resolve("e2e/sandbox").toString();

  private final boolean owned;

  private SandboxCluster(boolean owned) {
    this.owned = owned;
  }

  /** Whether this machine has cgroup v1, without which the sandbox cannot run. */
  static boolean isPossible() {
    return Files.isDirectory(Path.of("/sys/fs/cgroup/memory"));
  }

  static SandboxCluster start() {
    Command.Result up = Command.run(SANDBOX, "up", "--no-build");
    SandboxCluster cluster = new SandboxCluster(true);
    if (up.exitCode() != 0) {
      cluster.close();
    }
    up.orFail();
    return cluster;
  }

  /** Uses a sandbox that is up already, and leaves it so. */
  static SandboxCluster attach() {
    return new SandboxCluster(false);
  }

  @Override
  public Path kubeconfig() {
    return Path.of(inEnvironment("echo \"$KUBECONFIG\""));
  }

  @Override
  public String kubectl() {
    return inEnvironment("command -v kubectl");
  }

  @Override
  public String pythonImage() {
    return "localhost/python:3";
  }

  @Override
  public String helm() {
    return inEnvironment("command -v helm");
  }

  @Override
  public String s3Endpoint() {
    return "http://127.0.0.1:19000";
  }

  @Override
  public List<String> onNode(String node) {
    return List.of(SANDBOX, "node", node);
  }

  @Override
  public void close() {
    if (owned) {
      Command.run(SANDBOX, "down").orFail();
    }
  }

  private static String inEnvironment(String script) {
    return Command.run("bash", "-c", "eval \"$(\"$0\" env)\" && " + script, SANDBOX)
        .orFail()
        .strip();
  }
}
