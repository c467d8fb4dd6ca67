package io.kubemapreduce.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a program in the repository's root. */
public final class Command {
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  /** How a program ended, with its standard output and error together. */
  public record Result(int exitCode, String output) {
    /** Returns the output of a program that must have succeeded. */
    public String orFail() {
      assertThat(exitCode).as("the exit code after: %s", output).isZero();
      return output;
    }
  }

  private Command() {}

  static Result run(String... words) {
    return run(List.of(words), "");
  }

  /** Starts kmr's jar, because its script might rebuild the jars that the tests run from. */
  public static Result kmr(List<String> environment, List<String> arguments) {
    List<String> words = new ArrayList<>(List.of("env", "LC_ALL=C.UTF-8"));
    words.addAll(environment);
    words.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-jar",
            "cli/target/kmr-cli.jar"));
    words.addAll(arguments);
    return run(words, "");
  }

  /** Gives the program that standard input, and waits for its end. */
  public static Result run(List<String> words, String input) {
    try {
      Process process =
          new ProcessBuilder(words).directory(ROOT.toFile()).redirectErrorStream(true).start();
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Result(process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
