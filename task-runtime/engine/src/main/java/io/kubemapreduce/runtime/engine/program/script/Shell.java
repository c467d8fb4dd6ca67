package io.kubemapreduce.runtime.engine.program.script;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Splitter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** A command and all the processes that it starts. Closing it ends them. */
final class Shell implements Closeable {
  /**
   * Runs the command in a process group of its own, which Java cannot make, and kills that group as
   * it exits with the command's status.
   *
   * <p>Java closes a process's pipes when it exits, which would cut off a child that still prints.
   * So once the command has ended, this lets go of the output and waits for the SIGTERM that says
   * that all of it has been read. It gives up if the command has failed or this JVM is gone. At
   * first it waits for a line, so that its pipes can be looked up while it still has them. Job
   * control keeps a copy of standard error as descriptor 255.
   */
  private static final String SUPERVISOR =
      """
      read -r _
      exec 3>&2 2>/dev/null
      set -m
      KMR_TRAPS=$2 "$BASH" -o pipefail -c 'eval "$KMR_TRAPS"; unset KMR_TRAPS; '"$1" bash 2>&3 3>&- &
      group=$!
      set +m
      exec </dev/null 3>&- 255>&-
      trap 'kill -KILL -- -$group' EXIT
      trap 'exit 143' HUP INT TERM
      wait $group
      status=$?
      trap 'kill -KILL $!; wait; exit $status' TERM
      exec >/dev/null
      PATH=/usr/bin:/bin:$PATH
      while sleep 1 & wait $!; [ $status = 0 ] && kill -0 $PPID; do :; done
      exit $status
      """;

  /**
   * Forgives SIGPIPE (141) where it only shows that a later stage had read enough, as in {@code
   * sort | head}, and uncovers any real failure before it. Anywhere else it has cut work short: in
   * a pipeline's last stage, before {@code &&}, or under {@code set -e}.
   */
  private static final String TRAPS =
      """
      trap 'printf -v kmr_stages " %s" "${PIPESTATUS[@]}"' ERR
      trap 'if [[ $? = 141 && ${kmr_stages-} = *" 0" && $- != *e* ]]; then
        IFS=" "
        for status in $kmr_stages; do case $status in 0|141) ;; *) exit "$status"; esac; done
        exit 0
      fi' EXIT
      """;

  /**
   * A status does not tell whose pipe broke: in {@code map.sh | cut}, it was one inside the script.
   * So only a command that asks for SIGPIPE gets those traps.
   */
  private static final Pattern PIPES_TO_HEAD =
      Pattern.compile("\\|\\s*head\\b(?!.*&&)", Pattern.DOTALL);

  private static final int STDOUT = 1;
  private static final int STDERR = 2;
  private static final long POLL_MILLIS = 10;
  private static final int MAX_POLLS = 100;

  /** One look could miss work that is just passing from one process to another. */
  private static final int IDLE_POLLS = 2;

  private static final long IDLE_PAUSE_NANOS = 100_000;

  private static final long STOP_MILLIS = 1_000;

  private final Path directory;
  private final Process supervisor;
  private final Optional<Path> outputPipe;
  private final Optional<Path> errorPipe;
  private volatile boolean arePipesClosed;

  Shell(String command, Path directory, Map<String, String> variables) throws IOException {
    this.directory = directory;
    String traps = PIPES_TO_HEAD.matcher(command).find() ? TRAPS : "";
    ProcessBuilder builder =
        new ProcessBuilder(findBash(), "-c", SUPERVISOR, "kmr", command, traps);
    builder.environment().putAll(variables);
    supervisor = builder.directory(directory.toFile()).start();
    outputPipe = Processes.openFile(supervisor.pid(), STDOUT);
    errorPipe = Processes.openFile(supervisor.pid(), STDERR);
    supervisor.getOutputStream().write('\n');
    supervisor.getOutputStream().flush();
  }

  /** Returns the process that has the command's streams. */
  Process process() {
    return supervisor;
  }

  /** Whether the command is known to have ended. */
  boolean hasEnded() {
    return !Processes.openFile(supervisor.pid(), STDOUT).equals(outputPipe);
  }

  /** Names the processes that keep the output open though the command has ended. */
  List<String> outputHolders() {
    return hasEnded()
        ? writersOf(outputPipe).stream().map(Processes::describe).toList()
        : List.of();
  }

  /** Waits until none of its processes is at work, or until a time of {@link System#nanoTime}. */
  void awaitIdle(long deadline) {
    for (int idlePolls = 0; idlePolls < IDLE_POLLS && System.nanoTime() - deadline < 0; ) {
      if (Processes.isTreeBusy(supervisor.pid())) {
        idlePolls = 0;
        LockSupport.parkNanos(IDLE_PAUSE_NANOS);
      } else {
        idlePolls++;
      }
    }
  }

  /** Once the output has ended, kills what is left and returns the command's status. */
  int finish(CountDownLatch errorsEnded) throws InterruptedException {
    arePipesClosed = awaitLastErrors(errorsEnded);
    supervisor.toHandle().destroy();
    int status = supervisor.waitFor();
    if (!arePipesClosed) {
      killStrays();
    }
    return status;
  }

  /** Kills children that have left the group, as under setsid or timeout. */
  void killStrays() {
    Processes.workingIn(directory).forEach(Processes::kill);
    if (!arePipesClosed) {
      writersOf(outputPipe).forEach(Processes::kill);
      writersOf(errorPipe).forEach(Processes::kill);
    }
  }

  @Override
  public void close() {
    if (supervisor.isAlive()) {
      List<ProcessHandle> descendants = supervisor.descendants().toList();
      supervisor.toHandle().destroy();
      descendants.forEach(ProcessHandle::destroyForcibly);
      supervisor.onExit().completeOnTimeout(supervisor, STOP_MILLIS, MILLISECONDS).join();
    }
    killStrays();
  }

  /**
   * Returns whether standard error has ended. A child that is still at work, as on the counters in
   * {@code tee >(awk ... >&2)}, gets a moment for that. One that sleeps is not waited for.
   */
  private boolean awaitLastErrors(CountDownLatch errorsEnded) throws InterruptedException {
    int idlePolls = 0;
    for (int polls = 0; polls < MAX_POLLS && idlePolls < IDLE_POLLS; polls++) {
      if (errorsEnded.await(POLL_MILLIS, MILLISECONDS)) {
        return true;
      }
      idlePolls = writersOf(errorPipe).stream().anyMatch(Processes::isBusy) ? 0 : idlePolls + 1;
    }
    return false;
  }

  private static List<Long> writersOf(Optional<Path> pipe) {
    return pipe.map(Processes::writingTo).orElse(List.of());
  }

  private static String findBash() {
    return Splitter.on(':')
        .splitToStream(ScriptEnvironment.PATH)
        .map(folder -> Path.of(folder, "bash").toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new FatalException(
                    "Script jobs need bash, and there is none on the PATH; add it to the image."))
        .toString();
  }
}
