package io.kubemapreduce.runtime.engine.program;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** A process's pool of {@link Workspace}s. It has as many as were ever in use at once. */
public final class Workspaces {
  /** Names are short, since a socket in {@code $TMPDIR} may have a path of only 107 bytes. */
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  private final Path parent;
  private final Queue<Workspace> idle = new ConcurrentLinkedQueue<>();

  /** Takes a directory that outlasts the attempts. */
  public Workspaces(Path parent) {
    this.parent = parent;
  }

  /** Returns a workspace that holds just the job's files. Closing it gives it back. */
  public Workspace take(AttemptContext context) throws IOException {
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
