package io.kubemapreduce.runtime.runner.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Lists;
import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.HadoopSpec;
import io.kubemapreduce.runtime.engine.program.JobFiles;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.runner.compiler.PlanCompiler;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Runs a spec's driver in a process of its own, because a Hadoop program reports its end with
 * {@code System.exit}.
 */
public final class DriverProcess {
  private static final int KEPT_LINES = 3;
  private static final int KEPT_CHARACTERS = 300;

  /** What the process is to run, as it finds it in the file that its one argument names. */
  public record Invocation(
      JobManifest job, @Nullable String jar, List<String> arguments, @Nullable String home) {
    public static Invocation read(String file) throws IOException {
      return Json.read(Files.readAllBytes(Path.of(file)), Invocation.class);
    }

    public Plugin.Launch launch() {
      HadoopSpec hadoop = job.spec().hadoop();
      return new Plugin.Launch(
          jar == null ? null : Path.of(jar),
          hadoop == null ? null : hadoop.mainClass(),
          arguments,
          home);
    }
  }

  private DriverProcess() {}

  /**
   * Starts a main class in a directory that holds {@code spec.files}, and passes its output on.
   *
   * @param home where the program's relative paths start
   */
  public static DriverApi.Exit run(
      Class<?> main,
      JobManifest job,
      PlanCompiler compiler,
      JobFiles jobFiles,
      Scratch scratch,
      @Nullable String home)
      throws IOException, InterruptedException {
    Path directory = jobFiles.gather(compiler.files());
    HadoopSpec hadoop = job.spec().hadoop();
    Invocation invocation =
        hadoop != null
            ? new Invocation(
                job,
                jobFiles.fetchJar(compiler.locate(hadoop.jar())).toString(),
                hadoop.argsOrDefault(),
                home)
            : new Invocation(
                job,
                null,
                StreamingArguments.of(
                    job.spec(), Lists.transform(Bundles.childrenOf(directory), Path::toString)),
                home);
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-Djava.io.tmpdir=" + scratch.directory(),
            "-cp",
            System.getProperty("java.class.path"),
            main.getName(),
            Files.write(scratch.newPath("order"), Json.write(invocation)).toString()));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().putAll(job.spec().parametersOrDefault());
    Process process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process, scratch)));
    String lastLines = relay(process);
    return new DriverApi.Exit(process.waitFor(), lastLines);
  }

  /** On Ctrl-C the JVM halts before the scratch's owner can close it. */
  private static void stop(Process process, Scratch scratch) {
    process.toHandle().destroy();
    process.onExit().join();
    try {
      scratch.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the last lines, without those that are indented, as a stack trace's frames and counters
   * are.
   */
  private static String relay(Process process) throws IOException {
    Queue<String> kept = EvictingQueue.create(KEPT_LINES);
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines
          .lines()
          .forEach(
              line -> {
                System.err.println(line);
                if (!line.isBlank() && !line.startsWith("\t")) {
                  kept.add(Ascii.truncate(line, KEPT_CHARACTERS, "..."));
                }
              });
    }
    return String.join(" | ", kept);
  }
}
