package io.kubemapreduce.cli;

import static io.kubemapreduce.cli.KmrProcess.CLI_JAR;
import static io.kubemapreduce.cli.KmrProcess.EXAMPLES_JAR;
import static io.kubemapreduce.cli.KmrProcess.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the script in a checkout with real jars and empty sources, which Maven cannot build. */
class LauncherIT {
  @TempDir private Path directory;

  @BeforeEach
  void makeCheckout() throws IOException {
    for (String module :
        List.of(
            "",
            "api/",
            "crds/",
            "task-runtime/",
            "task-runtime/engine/",
            "hadoop/",
            "cli/",
            "examples/")) {
      Files.createFile(inCheckout(module + "pom.xml"));
      Files.createFile(inCheckout(module + "src/main/Source.java"));
    }
    Files.createFile(inCheckout("examples/one/Example.java"));
    Files.createDirectory(inCheckout("hadoop/target/lib"));
    Files.createSymbolicLink(inCheckout("cli/target/lib"), ROOT.resolve("cli/target/lib"));
    for (String file : List.of("kmr", "cli/src/main/sh/launch.bash", EXAMPLES_JAR, CLI_JAR)) {
      Files.copy(ROOT.resolve(file), inCheckout(file));
    }
    Files.createSymbolicLink(directory.resolve("kmr"), directory.relativize(inCheckout("kmr")));
  }

  @Test
  void runsThroughALinkOnNamesThatAreNotAsciiInTheCLocale() throws Exception {
    Outcome outcome =
        shell(
            """
            name=$(printf 'caf\\303\\251')
            printf 'b\\na\\n' >"$name.txt"
            LC_ALL=C ./kmr run "$ROOT/examples/sort/job.yaml" --input "$name.txt" --output "$name"
            cat "$name"/part-*
            rm -r "$name" "$name.txt"
            """);

    outcome.assertSucceeded();
    assertThat(outcome.stdout()).endsWith("/café\na\nb\n");
  }

  @Test
  void javaOptionsMayChooseAnotherCollector() throws Exception {
    String printFlags = "-XX:+PrintCommandLineFlags";

    assertThat(shell("JAVA_OPTS=" + printFlags + " ./kmr --version").stdout())
        .contains("+UseSerialGC");
    assertThat(shell("JAVA_OPTS='" + printFlags + " -XX:+UseG1GC' ./kmr --version").stdout())
        .contains("+UseG1GC")
        .containsPattern("kmr \\d+\\.\\d+");
  }

  @Test
  void aWrongJavaHomeIsNamed() throws Exception {
    shell("JAVA_HOME=/no/jdk ./kmr --version").assertEnded(2, "/no/jdk/bin/java");
  }

  @Test
  void aChangedSourceStartsABuildThatWritesToStandardError() throws Exception {
    Outcome outcome = shell("touch -t 209901010000 check*/api/src/main/*.java; ./kmr --version");

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.stdout()).isEmpty();
    assertThat(outcome.stderr()).contains("kmr: building", "pom.xml", "the build failed");
  }

  private Path inCheckout(String file) throws IOException {
    Path path = directory.resolve("check out").resolve(file);
    Files.createDirectories(path.getParent());
    return path;
  }

  private Outcome shell(String script) throws IOException, InterruptedException {
    return KmrProcess.shell(directory, script);
  }
}
