package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.model.file.FinishedUpload;
import java.io.IOException;
import java.io.OutputStream;

/** Takes an upload's bytes. Closing it frees what it holds, and leaves the upload open. */
public abstract class UploadStream extends OutputStream {
  /** Sends what is left, and returns what completing the upload takes. */
  public abstract FinishedUpload finish() throws IOException;

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public abstract void write(byte[] bytes, int start, int length) throws IOException;
}
