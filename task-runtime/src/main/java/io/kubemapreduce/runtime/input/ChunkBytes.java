package io.kubemapreduce.runtime.input;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.storage.Location;
import java.io.IOException;
import java.io.InputStream;

/**
 * What a reader sees of its chunk. If the file cannot be split, the first chunk stands for all of
 * it, and offsets count its decoded bytes.
 */
final class ChunkBytes {
  private final Chunk chunk;
  private final InputOpener opener;
  private final InputFormat format;
  private final long sampleBytes;
  private final boolean canSplit;

  ChunkBytes(Chunk chunk, InputOpener opener, InputFormat format, long sampleBytes) {
    this.chunk = chunk;
    this.opener = opener;
    this.format = format;
    this.sampleBytes = sampleBytes;
    canSplit = format.canSplit(file());
  }

  Location file() {
    return chunk.file().location();
  }

  boolean canSplit() {
    return canSplit;
  }

  /** Whether another chunk of the file has all of its records. */
  boolean isCovered() {
    return !canSplit && chunk.startBytes() > 0;
  }

  long start() {
    return chunk.startBytes();
  }

  /** Returns the offset from which records belong to the next chunk. */
  long end() {
    if (!canSplit) {
      return sampleBytes;
    }
    long end = Math.min(sampleBytes, chunk.endBytes());
    return end < chunk.file().size() ? end : Long.MAX_VALUE;
  }

  /** Streams the chunk and what follows it. A file that cannot be split opens only at 0. */
  InputStream open(long offset) throws IOException {
    if (canSplit) {
      return opener.open(new Chunk(chunk.file(), offset, Math.max(offset, chunk.endBytes())));
    }
    checkArgument(offset == 0, "%s cannot be split", file());
    InputStream stored = opener.open(new Chunk(chunk.file(), 0, chunk.file().size()));
    return chunk.file().size() == 0 ? stored : format.decode(stored, file());
  }

  /** Streams a file that can be split from any offset, of which little is likely to be read. */
  InputStream peek(long offset) throws IOException {
    return opener.open(new Chunk(chunk.file(), offset, offset));
  }
}
