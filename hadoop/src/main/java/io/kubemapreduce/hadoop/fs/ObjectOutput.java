package io.kubemapreduce.hadoop.fs;

import io.kubemapreduce.runtime.storage.FinishedUpload;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Upload;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An object that appears, in place of any other, when it is closed. It waits on the local disk
 * until then.
 */
final class ObjectOutput extends OutputStream {
  private final Store store;
  private final Location target;
  private final Scratch scratch =
      new Scratch(Path.of(System.getProperty("java.io.tmpdir")), "kmr-object");
  private final Path file = scratch.newPath("content");
  private final OutputStream content = Files.newOutputStream(file);

  ObjectOutput(Store store, Location target) throws IOException {
    this.store = store;
    this.target = target;
  }

  @Override
  public void write(int value) throws IOException {
    content.write(value);
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    content.write(bytes, start, length);
  }

  @Override
  public void close() throws IOException {
    content.close();
    if (!Files.exists(file)) {
      return;
    }
    Upload upload = store.begin(target, target);
    try (scratch;
        UploadStream stream = store.write(upload, scratch)) {
      Files.copy(file, stream);
      FinishedUpload finished = stream.finish();
      store.delete(target);
      store.complete(finished);
    } catch (IOException | RuntimeException e) {
      store.abort(upload);
      throw e;
    }
  }
}
