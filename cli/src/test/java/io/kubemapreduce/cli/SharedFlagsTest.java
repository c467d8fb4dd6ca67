package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Each flag of {@code kmr} itself means the same on either side of each verb. */
class SharedFlagsTest {
  private static final Set<String> LOCAL_VERBS = Set.of("init", "run", "hadoop", "completion");

  /** What a verb needs, where that is not a job's name. */
  private static final Map<String, String> ARGUMENTS =
      Map.of(
          "init", "python folder",
          "completion", "bash",
          "submit", "--input s3://b/in --mapper cat --output s3://b/out",
          "doctor", "--input s3://b/in --mapper cat --output s3://b/out",
          "put", "pom.xml node://data",
          "ls", "node://data",
          "rm", "node://data/file");

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final PrintStream standardOutput = System.out;
  @TempDir private Path directory;
  private HttpServer apiServer;

  static Set<String> verbs() {
    return Kmr.commandLine(Kmr.VERBS).getSubcommands().keySet();
  }

  static Stream<String> clusterVerbs() {
    return verbs().stream().filter(verb -> !LOCAL_VERBS.contains(verb));
  }

  @BeforeEach
  void startAnApiServerThatRefusesEverything() throws IOException {
    apiServer = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    apiServer.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.add(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(400, -1);
          }
        });
    apiServer.start();
  }

  @AfterEach
  void stop() {
    apiServer.stop(0);
    System.clearProperty(Config.KUBERNETES_KUBECONFIG_FILE);
    System.setOut(standardOutput);
  }

  @ParameterizedTest
  @MethodSource("verbs")
  void everyVerbTakesEveryFlag(String verb) {
    for (OptionSpec flag : Kmr.commandLine(List.of()).getCommandSpec().options()) {
      for (String name : flag.names()) {
        // The value is a verb, as a namespace's name may be.
        List<String> words = flag.arity().max() == 0 ? List.of(name) : List.of(name, "logs");
        for (String[] line : onEitherSide(verb, words)) {
          ParseResult parsed = Kmr.commandLine(Kmr.VERBS).parseArgs(line);
          assertThat(parsed.subcommand().commandSpec().name()).isEqualTo(verb);
          // Help and the version are noted where they are asked for, and end the command from
          // there.
          ParseResult holder =
              (flag.usageHelp() || flag.versionHelp()) && !parsed.hasMatchedOption(name)
                  ? parsed.subcommand()
                  : parsed;
          assertThat(holder.commandSpec().findOption(name).<Object>getValue())
              .as(String.join(" ", line))
              .hasToString(words.size() == 1 ? "true" : "logs");
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("verbs")
  void helpIsTheVerbs(String verb) throws IOException {
    assertThat(List.of(execute("--help", verb), execute(verb, "--help")))
        .allSatisfy(help -> assertThat(help).contains("Usage: kmr " + verb));
  }

  @ParameterizedTest
  @MethodSource("clusterVerbs")
  void requestsGoWhereTheFlagsSay(String verb) throws IOException {
    assertRequests(verb, "/given/first/", "--kubeconfig", kubeconfig("given"));
    assertRequests(verb, "/usual/second/", "--context", "second");
    // These begin with requests that are the same for every namespace.
    if (!Set.of("put", "ls", "rm", "doctor").contains(verb)) {
      assertRequests(verb, "/namespaces/other/", "-n", "other");
    }
  }

  private void assertRequests(String verb, String expected, String... flag) throws IOException {
    for (String[] line : onEitherSide(verb, List.of(flag))) {
      requests.clear();
      String output = execute(line);
      assertThat(requests)
          .as("%s: %s", String.join(" ", line), output)
          .isNotEmpty()
          .allMatch(path -> path.contains(expected));
    }
  }

  private static List<String[]> onEitherSide(String verb, List<String> flag) {
    List<String> before = new ArrayList<>(List.of(verb));
    before.addAll(List.of(ARGUMENTS.getOrDefault(verb, "some-job").split(" ")));
    List<String> after = new ArrayList<>(before);
    before.addAll(0, flag);
    after.addAll(1, flag);
    return List.of(before.toArray(String[]::new), after.toArray(String[]::new));
  }

  private String execute(String... line) throws IOException {
    System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig("usual"));
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    CommandLine kmr = Kmr.commandLine(Kmr.VERBS).setOut(writer).setErr(writer);
    kmr.execute(line);
    return output.toString();
  }

  /** Each context's URL names the file and the context. */
  private String kubeconfig(String name) throws IOException {
    String url = "http://127.0.0.1:" + apiServer.getAddress().getPort() + "/" + name;
    return Files.writeString(
            directory.resolve(name),
            """
            clusters: [{name: a, cluster: {server: '%1$s/first'}}, {name: b, cluster: {server: '%1$s/second'}}]
            contexts: [{name: first, context: {cluster: a}}, {name: second, context: {cluster: b}}]
            current-context: first
            """
                .formatted(url))
        .toString();
  }
}
