package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The packaged command, running in a directory that also takes its temporary files. */
final class KmrProcess {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final Path EXAMPLES = ROOT.resolve("examples");
  static final String CLI_JAR = "cli/target/kmr-cli.jar";
  static final String EXAMPLES_JAR = "cli/target/jobs/kmr-examples.jar";

  private final Path stdout;
  private final Path stderr;
  private final Process process;

  KmrProcess(Path directory, ProcessBuilder command) throws IOException {
    stdout = directory.resolve("stdout");
    stderr = directory.resolve("stderr");
    command.directory(directory.toFile());
    command
        .environment()
        .put("TMPDIR", Files.createDirectories(directory.resolve("tmp")).toString());
    process = command.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start();
  }

  static KmrProcess start(Path directory, String... arguments) throws IOException {
    // These runs are too short to gain from the optimising compiler.
    return start(directory, List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), arguments);
  }

  static KmrProcess start(Path directory, List<String> javaOptions, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(javaOptions);
    command.add("-Dkmr.examplesJar=" + ROOT.resolve(EXAMPLES_JAR));
    command.addAll(List.of("-jar", ROOT.resolve(CLI_JAR).toString()));
    command.addAll(List.of(arguments));
    return new KmrProcess(directory, new ProcessBuilder(command));
  }

  static Outcome run(Path directory, String... arguments) throws IOException, InterruptedException {
    return start(directory, arguments).outcome();
  }

  /** Runs a bash script, in which {@code $ROOT} is the checkout. */
  static Outcome shell(Path directory, String script) throws IOException, InterruptedException {
    ProcessBuilder shell = new ProcessBuilder("bash", "-ec", script);
    shell.environment().put("ROOT", ROOT.toString());
    return new KmrProcess(directory, shell).outcome();
  }

  /** Sends SIGTERM, which a JVM handles as it does Ctrl-C. */
  void terminate() {
    process.destroy();
  }

  Outcome outcome() throws IOException, InterruptedException {
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("kmr has ended").isTrue();
      return new Outcome(process.exitValue(), Files.readString(stdout), Files.readString(stderr));
    } finally {
      process.destroyForcibly();
    }
  }
}
