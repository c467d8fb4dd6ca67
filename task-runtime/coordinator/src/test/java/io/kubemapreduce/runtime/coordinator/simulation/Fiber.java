package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.base.Throwables;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Blocking code on a {@link Timeline}. It runs only while the timeline's thread waits for it, so a
 * run stays deterministic.
 */
public final class Fiber {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(Threads.daemons("fiber"));

  private final Semaphore ownTurn = new Semaphore(0);
  private final Semaphore callersTurn = new Semaphore(0);
  private boolean isKilled;
  private boolean isOver;
  private Throwable failure;

  /** Unwinds a fiber. Being an error, it passes every handler, as a power cut would. */
  public static final class Killed extends Error {
    private static final long serialVersionUID = 1;

    public Killed() {
      super(null, null, false, false);
    }
  }

  /** Runs the body up to its first pause. */
  void start(Runnable body) {
    THREADS.execute(
        () -> {
          try {
            body.run();
          } catch (RuntimeException | Error e) {
            failure = e instanceof Killed ? null : e;
          } finally {
            isOver = true;
            callersTurn.release();
          }
        });
    awaitTurn();
  }

  /** Is called by the body, and returns after {@link #resume}. */
  void pause() {
    callersTurn.release();
    ownTurn.acquireUninterruptibly();
    if (isKilled) {
      throw new Killed();
    }
  }

  void resume() {
    if (!isOver) {
      ownTurn.release();
      awaitTurn();
    }
  }

  void kill() {
    isKilled = true;
    resume();
  }

  boolean isOver() {
    return isOver;
  }

  private void awaitTurn() {
    callersTurn.acquireUninterruptibly();
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
    }
  }
}
