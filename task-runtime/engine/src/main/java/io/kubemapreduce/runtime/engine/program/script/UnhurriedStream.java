package io.kubemapreduce.runtime.engine.program.script;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a pipe fill between reads. Most programs write 4 KiB at a time, and a reader that is woken
 * for each takes the core from the writer.
 */
final class UnhurriedStream extends FilterInputStream {
  /** Half of what a pipe holds. */
  private static final int AMPLE_BYTES = 32 << 10;

  private static final long PAUSE_NANOS = 200_000;

  private int lastCount = AMPLE_BYTES;

  UnhurriedStream(InputStream pipe) {
    super(pipe);
  }

  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    if (lastCount < AMPLE_BYTES) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    lastCount = in.read(bytes, start, length);
    return lastCount;
  }
}
