package io.kubemapreduce.runtime.engine.program.script;

import io.kubemapreduce.api.ByteSink;
import java.io.IOException;
import java.io.OutputStream;

/**
 * A script's input, which it may close at any time. Its exit status says whether that is a fault.
 */
final class StandardInput {
  private static final int BATCH_BYTES = 64 << 10;

  private final OutputStream pipe;
  private boolean isListening = true;

  StandardInput(Shell shell) {
    pipe = shell.process().getOutputStream();
  }

  /**
   * Passes all lines on, and ends the input. It reads them even if the script stops listening.
   * Otherwise the counters, and whether damaged input is noticed, would depend on how much a pipe
   * happens to hold.
   *
   * @param onOffer runs just before the script can see the lines that have been read so far
   */
  void copy(LineSource lines, Runnable onOffer) throws IOException {
    ByteSink batch = new ByteSink();
    boolean more = true;
    while (more) {
      batch.clear();
      while (batch.length() < BATCH_BYTES && (more = lines.appendNext(batch))) {
        batch.writeByte('\n');
      }
      if (isListening) {
        onOffer.run();
        offer(batch.array(), 0, batch.length());
      }
    }
    close();
  }

  /** Returns whether the pipe took all of the bytes. */
  boolean offer(byte[] bytes, int start, int length) {
    try {
      if (isListening) {
        pipe.write(bytes, start, length);
        pipe.flush();
      }
    } catch (IOException closedByScript) {
      isListening = false;
    }
    return isListening;
  }

  void close() {
    try {
      pipe.close();
    } catch (IOException closedByScript) {
      isListening = false;
    }
  }
}
