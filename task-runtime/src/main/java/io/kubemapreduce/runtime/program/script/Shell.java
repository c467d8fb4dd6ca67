package io.kubemapreduce.runtime.program.script;

import io.kubemapreduce.runtime.program.AttemptContext;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A command's process, in a working directory of its own. Closing it ends all that it started. */
final class Shell implements Closeable {
  /**
   * Runs the command in a process group of its own, which Java cannot make. When the command ends,
   * what it left running has a second to finish, and is then killed with the group.
   */
  private static final String SUPERVISOR =
      """
      set -m
      KMR_ON_EXIT=$2 bash -o pipefail -c 'trap "$KMR_ON_EXIT" EXIT; '"$1" &
      group=$!
      set +m
      exec <&- >&- 2>&-
      trap 'kill -KILL -- -$group' EXIT
      trap 'exit 143' HUP INT TERM
      wait $group
      status=$?
      for _ in {1..20}; do kill -0 -- -$group && sleep 0.05 || break; done
      exit $status
      """;

  /**
   * A pipeline's status is that of its last failure, so a SIGPIPE would hide a real one before it.
   */
  private static final String ON_EXIT =
      """
      set -- "$?" "${PIPESTATUS[@]}"
      [ "$1" != 141 ] || for status; do case $status in 0|141) ;; *) exit "$status"; esac; done
      """;

  private final Process process;
  private final CompletableFuture<Void> swept;

  Shell(String command, AttemptContext context, Map<String, String> variables) throws IOException {
    Path directory = linkFiles(context).toRealPath();

    ProcessBuilder builder = new ProcessBuilder().directory(directory.toFile());
    Map<String, String> environment = builder.environment();
    String path = environment.getOrDefault("PATH", "/usr/bin:/bin");
    environment.put("PATH", path + ":" + directory);
    // In other locales, grep and sort drop or reorder lines by rules that differ between machines.
    environment.put("LC_ALL", "C");
    environment.put("KMR_TASK", context.attempt().task().toString());
    environment.put("KMR_ATTEMPT", context.attempt().toString());
    environment.putAll(variables);
    environment.putAll(context.spec().parametersOrDefault());
    boolean hasBash =
        Arrays.stream(path.split(":"))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "bash")));
    process =
        builder
            .command(
                hasBash
                    ? List.of("bash", "-c", SUPERVISOR, "kmr", command, ON_EXIT)
                    : List.of("sh", "-c", command))
            .start();
    swept = process.onExit().thenRun(() -> endStrays(directory));
  }

  Process process() {
    return process;
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.toHandle().destroy();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
    swept.completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
  }

  /**
   * A child that left the group, as under setsid or timeout, is known by its working directory.
   * Only Linux shows that.
   */
  private static void endStrays(Path directory) {
    ProcessHandle.allProcesses()
        .filter(other -> worksIn(directory, other))
        .forEach(ProcessHandle::destroyForcibly);
  }

  private static boolean worksIn(Path directory, ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc", Long.toString(process.pid()), "cwd"))
          .startsWith(directory);
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }

  private static Path linkFiles(AttemptContext context) throws IOException {
    Path directory = Files.createDirectory(context.space().scratch().newPath("work"));
    try (DirectoryStream<Path> files = Files.newDirectoryStream(context.files())) {
      for (Path file : files) {
        Files.createSymbolicLink(directory.resolve(file.getFileName()), file);
      }
    }
    return directory;
  }
}
