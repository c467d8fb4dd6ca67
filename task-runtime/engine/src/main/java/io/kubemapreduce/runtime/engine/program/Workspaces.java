package io.kubemapreduce.runtime.engine.program;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** A program's pool of {@link Workspace}s. It has as many as were ever in use at once. */
public final class Workspaces {
  /** Names are short, since a socket in {@code $TMPDIR} may have a path of only 107 bytes. */
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  private final Queue<Workspace> idle = new ConcurrentLinkedQueue<>();

  /** Returns a workspace that holds just the job's files. Closing it gives it back. */
  public Workspace take(AttemptContext context) throws IOException {
    Workspace workspace = idle.poll();
    if (workspace == null) {
      // Beside the job's files, it outlasts the attempt and is deleted with them.
      workspace =
          new Workspace(
              context.files().toRealPath().resolveSibling("work-" + NUMBERS.incrementAndGet()),
              idle::add);
    }
    workspace.restore(context.files(), context.counters());
    return workspace;
  }
}
