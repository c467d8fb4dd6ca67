package io.kubemapreduce.e2e.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The real helm, for the product's release. */
public final class Helm {
  public static final Path CHART = Command.ROOT.resolve("deploy/chart");

  private final List<String> program;

  Helm(Cluster cluster) {
    program =
        List.of(cluster.helm(), "--kubeconfig=" + cluster.kubeconfig(), "--namespace=kube-system");
  }

  /** Installs or upgrades with the tests' values and the options, and waits until all is ready. */
  public Command.Result install(Path chart, String... options) {
    return run(
        List.of(
            "upgrade",
            "--install",
            "kube-mapreduce",
            chart.toString(),
            "--values=e2e/install/values.yaml",
            "--wait",
            "--timeout=5m"),
        List.of(options),
        "");
  }

  public Command.Result uninstall() {
    return run(List.of("uninstall", "kube-mapreduce", "--wait"), List.of(), "");
  }

  /** Prints one of the chart's templates, with these values. */
  public Command.Result render(String template, String values) {
    return run(
        List.of("template", CHART.toString(), "--values=-"),
        List.of("--show-only=templates/" + template),
        values);
  }

  private Command.Result run(List<String> words, List<String> options, String input) {
    return Command.run(Stream.of(program, words, options).flatMap(List::stream).toList(), input);
  }
}
