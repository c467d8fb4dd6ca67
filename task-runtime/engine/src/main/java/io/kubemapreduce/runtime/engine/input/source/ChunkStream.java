package io.kubemapreduce.runtime.engine.input.source;

import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.storage.BulkStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * A file's bytes from a position on. After a failure it goes on where it was, from the next copy.
 *
 * <p>A chunk's last record usually ends just past the chunk. So the first request asks for a little
 * more than the chunk, and later ones for twice as much each time.
 */
final class ChunkStream extends BulkStream {
  private static final long FIRST_OVERHANG_BYTES = 16 << 10;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Chunk chunk;
  private final long limitBytes;
  private final List<Route> routes;
  private final ObjLongConsumer<EngineCounter> counter;
  private InputStream range = InputStream.nullInputStream();
  private EngineCounter source = EngineCounter.INPUT_BYTES_S3;
  private long wantedEnd;
  private long position;
  private long rangeEnd;

  /** Takes the offset at which the stream ends, and the routes nearest first. */
  ChunkStream(
      Chunk chunk, long limitBytes, List<Route> routes, ObjLongConsumer<EngineCounter> counter) {
    this.counter = counter;
    this.chunk = chunk;
    this.limitBytes = limitBytes;
    this.routes = routes;
    position = chunk.startBytes();
    rangeEnd = position;
  }

  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (position == limitBytes) {
      return -1;
    }
    Backoff backoff = null;
    while (true) {
      try {
        return readOnce(bytes, start, length);
      } catch (FatalException e) {
        if (routes.size() == 1) {
          throw e;
        }
        routes.remove(0); // This copy has changed, but another may be as it was.
      } catch (IOException e) {
        // The timeout starts now, because a stalled read has used up as much already.
        backoff = backoff != null ? backoff : new Backoff(TIMEOUT);
        backoff.pauseOrThrow(
            new IOException(
                "cannot read " + chunk.file().location() + ": " + Causes.describe(e), e));
        Collections.rotate(routes, -1);
      }
      rangeEnd = position;
    }
  }

  @Override
  public void close() throws IOException {
    range.close();
  }

  private int readOnce(byte[] bytes, int start, int length) throws IOException {
    if (position == rangeEnd) {
      range.close();
      if (position >= wantedEnd) {
        long overhang = Math.max(FIRST_OVERHANG_BYTES, 2 * (position - chunk.endBytes()));
        wantedEnd = Math.min(limitBytes, chunk.endBytes() + overhang);
      }
      Route.Stretch next = routes.get(0).read(position, wantedEnd);
      range = next.bytes();
      rangeEnd = next.endBytes();
      source = next.source();
    }
    int count = range.read(bytes, start, length);
    if (count < 0) {
      throw new EOFException("it ended at byte " + position);
    }
    position += count;
    counter.accept(source, count);
    return count;
  }
}
