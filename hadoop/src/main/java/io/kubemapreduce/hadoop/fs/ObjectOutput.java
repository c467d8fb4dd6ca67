package io.kubemapreduce.hadoop.fs;

import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An object that appears, in place of any other, when it is closed. It waits on the local disk
 * until then. After a failed write it never appears, since programs close streams whatever befell.
 */
final class ObjectOutput extends OutputStream {
  private final Store store;
  private final Location target;
  private final Scratch scratch =
      new Scratch(Path.of(System.getProperty("java.io.tmpdir")), "kmr-object");
  private final Path file = scratch.newPath("content");
  private final OutputStream content = Files.newOutputStream(file);
  private boolean isBroken;
  private boolean isClosed;

  ObjectOutput(Store store, Location target) throws IOException {
    this.store = store;
    this.target = target;
  }

  /** Stores all that a stream holds, or nothing. */
  static void copy(InputStream in, Store store, Location target) throws IOException {
    ObjectOutput out = new ObjectOutput(store, target);
    try (out.scratch;
        out.content) {
      in.transferTo(out);
      out.close();
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    try {
      content.write(bytes, start, length);
    } catch (IOException | RuntimeException e) {
      isBroken = true;
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    if (isClosed) {
      return;
    }
    isClosed = true;
    try (scratch) {
      content.close();
      // A stopped task closes its streams on its way out, and what they hold is cut short.
      if (isBroken || Transfers.isStopped()) {
        throw new IOException(target + " is left as it was, because writing it was cut short");
      }
      upload();
    }
  }

  private void upload() throws IOException {
    Upload upload = store.begin(target, target.parent());
    try (UploadStream stream = store.write(upload, scratch)) {
      Files.copy(file, stream);
      store.replace(stream.finish());
    } catch (IOException | RuntimeException e) {
      try {
        store.abort(upload);
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }
}
