package io.kubemapreduce.runtime.engine.program;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * A process's pool of {@link Workspace}s. For each set of directories among the files, it has as
 * many as were ever in use at once.
 */
public final class Workspaces {
  /** Names are short, since a socket in {@code $TMPDIR} may have a path of only 107 bytes. */
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  private final Path parent;

  /** A task may run two steps, which must not each copy their directories over the other's. */
  private final Map<Set<Path>, Queue<Workspace>> idleByDirectories = new ConcurrentHashMap<>();

  /** Takes a directory that outlasts the attempts. */
  public Workspaces(Path parent) {
    this.parent = parent;
  }

  /** Returns a workspace that holds just the job's files. Closing it gives it back. */
  public Workspace take(AttemptContext context) throws IOException {
    Queue<Workspace> idle =
        idleByDirectories.computeIfAbsent(
            context.files().values().stream()
                .filter(Files::isDirectory)
                .collect(Collectors.toSet()),
            first -> new ConcurrentLinkedQueue<>());
    Workspace workspace = idle.poll();
    if (workspace == null) {

      workspace =
          new Workspace(
              parent.toRealPath().resolve("work-" + NUMBERS.incrementAndGet()), idle::add);
    }
    workspace.restore(context.files(), context.counters());
    return workspace;
  }
}
