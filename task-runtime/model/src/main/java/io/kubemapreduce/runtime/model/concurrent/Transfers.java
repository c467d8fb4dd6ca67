package io.kubemapreduce.runtime.model.concurrent;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's waits for storage and for other pods. Each has a time limit of its own, so while one
 * lasts the attempt does not hang, however slowly its bytes move.
 *
 * <p>They are found through the thread, and the threads that it starts, because stores and clients
 * are shared between attempts and are also called by Hadoop's code.
 */
public final class Transfers {
  private static final ThreadLocal<@Nullable Transfers> CURRENT = new InheritableThreadLocal<>();

  private final AtomicInteger open = new AtomicInteger();
  private final AtomicLong activity = new AtomicLong();
  private volatile boolean isStopped;

  /** Runs an attempt, whose transfers these are. */
  public <T> T within(Operation<T> attempt) throws IOException {
    CURRENT.set(this);
    try {
      return attempt.run();
    } finally {
      CURRENT.remove();
    }
  }

  /** Returns a number that has changed if there was a transfer at any time since the last call. */
  public long progressMark() {
    return open.get() > 0 ? activity.incrementAndGet() : activity.get();
  }

  /** Notes that the attempt is no longer wanted. */
  public void stop() {
    isStopped = true;
  }

  /**
   * Whether this thread has been told to stop, even if the user's code has cleared the interrupt.
   */
  public static boolean isStopped() {
    Transfers attempt = CURRENT.get();
    return Thread.currentThread().isInterrupted() || (attempt != null && attempt.isStopped);
  }

  /** Runs a transfer, which must not run the user's code. */
  public static <T> T await(Operation<T> transfer) throws IOException {
    Transfers attempt = CURRENT.get();
    if (attempt == null) {
      return transfer.run();
    }
    attempt.open.incrementAndGet();
    try {
      return transfer.run();
    } finally {
      attempt.activity.incrementAndGet();
      attempt.open.decrementAndGet();
    }
  }

  /** Returns a stream of which each read is a transfer. */
  public static InputStream reading(InputStream download) {
    return new FilterInputStream(download) {
      @Override
      public int read() throws IOException {
        return await(download::read);
      }

      @Override
      public int read(byte[] bytes, int start, int length) throws IOException {
        return await(() -> download.read(bytes, start, length));
      }
    };
  }
}
