package io.kubemapreduce.hadoop.fs;

import java.io.EOFException;
import org.apache.hadoop.fs.FSInputStream;

/**
 * The engine's {@code _SUCCESS} as a Hadoop program reads it. Hadoop's is empty, so drivers read
 * every file of an output without telling it from the parts.
 */
final class EmptyInput extends FSInputStream {
  @Override
  public int read() {
    return -1;
  }

  @Override
  public void seek(long target) throws EOFException {
    if (target != 0) {
      throw new EOFException("an empty file has no byte " + target);
    }
  }

  @Override
  public long getPos() {
    return 0;
  }

  @Override
  public boolean seekToNewSource(long target) {
    return false;
  }
}
