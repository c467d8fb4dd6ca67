package io.kubemapreduce.hadoop.fs;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.jspecify.annotations.Nullable;

/** An object's bytes, from wherever the last seek went. */
final class ObjectInput extends FSInputStream {
  private final StoredFile file;
  private final InputOpener opener;
  private @Nullable InputStream stream;
  private long position;

  ObjectInput(StoredFile file, Stores stores) {
    this.file = file;
    opener = new InputOpener(stores, NodeFiles.NONE, new Counters());
  }

  @Override
  public void seek(long target) throws IOException {
    if (target < 0 || target > file.size()) {
      throw new EOFException(file.location() + " has no byte " + target);
    }
    if (target != position) {
      close();
      position = target;
    }
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public boolean seekToNewSource(long target) {
    return false;
  }

  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, file.size() - position);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    if (stream == null) {
      stream = opener.open(file, position);
    }
    int count = stream.read(bytes, start, length);
    position += Math.max(0, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    if (stream != null) {
      stream.close();
      stream = null;
    }
  }
}
