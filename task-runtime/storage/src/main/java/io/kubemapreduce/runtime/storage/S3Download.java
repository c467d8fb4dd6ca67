package io.kubemapreduce.runtime.storage;

import static io.kubemapreduce.runtime.storage.S3Client.at;

import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.minio.GetObjectArgs;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A range of one version of an object. When its connection drops, it asks for the rest. */
final class S3Download extends BulkStream {
  private static final Set<String> SIGNS_OF_CHANGE =
      Set.of("NoSuchKey", "PreconditionFailed", "InvalidRange");

  private final S3Client client;
  private final StoredFile file;
  private final long endBytes;
  private long positionBytes;
  private @Nullable InputStream body;

  /** Makes the first request, so that a refusal shows even if nothing is read. */
  S3Download(S3Client client, StoredFile file, long startBytes, long endBytes) throws IOException {
    this.client = client;
    this.file = file;
    this.endBytes = endBytes;
    positionBytes = startBytes;
    body = client.withRetries(this::requestRest);
  }

  /**
   * Fills the array, since the connection gives 8 KiB at a time and each call here has its cost.
   */
  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (positionBytes >= endBytes) {
      return -1;
    }
    int wanted = (int) Math.min(length, endBytes - positionBytes);
    long untilBytes = positionBytes + wanted;
    client.withRetries(() -> Transfers.await(() -> fill(bytes, start + wanted, untilBytes)));
    return wanted;
  }

  @Override
  public void close() throws IOException {
    InputStream open = body;
    body = null;
    if (open != null) {
      open.close();
    }
  }

  /**
   * Reads up to an offset in the object, whose place in the array is {@code end}. A retry keeps
   * what has come.
   */
  private byte[] fill(byte[] bytes, int end, long untilBytes) throws IOException {
    if (body == null) {
      body = requestRest();
    }
    InputStream source = body;
    try {
      while (positionBytes < untilBytes) {
        int missing = (int) (untilBytes - positionBytes);
        int count = source.read(bytes, end - missing, missing);
        if (count < 0) {
          throw new EOFException(
              "its answer ended at byte " + positionBytes + " of " + file.location());
        }
        positionBytes += count;
      }
      return bytes;
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private InputStream requestRest() throws IOException {
    return client
        .once(
            file.location(),
            SIGNS_OF_CHANGE,
            minio ->
                minio.getObject(
                    at(file.location(), GetObjectArgs.builder())
                        .offset(positionBytes)
                        .length(endBytes - positionBytes)
                        .matchETag(file.version())
                        .build()))
        .orElseThrow(file::changed);
  }
}
