package io.kubemapreduce.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;

/** The real kubectl, for the steps that a test should take just as a user does. */
public final class Kubectl {
  private final List<String> program;

  Kubectl(Cluster cluster) {
    program = List.of(cluster.kubectl(), "--kubeconfig=" + cluster.kubeconfig());
  }

  /** Runs kubectl with the arguments, which are separated by spaces. */
  public Command.Result run(String arguments) {
    return run(arguments, "");
  }

  public Command.Result apply(String yaml) {
    return run("apply -f -", yaml);
  }

  /** Whether the user may do that, such as "get pods -n team". */
  public boolean may(String user, String action) {
    List<String> answer = run("auth can-i " + action + " --as=" + user).output().lines().toList();
    assertThat(answer).containsAnyOf("yes", "no");
    return answer.contains("yes");
  }

  private Command.Result run(String arguments, String input) {
    return Command.run(
        Stream.concat(program.stream(), Stream.of(arguments.split(" "))).toList(), input);
  }
}
