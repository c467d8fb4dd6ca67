package io.kubemapreduce.runtime.engine.input.format;

import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.Location;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/**
 * What a reader sees of its chunk. If the file cannot be split, the first chunk stands for all of
 * it, and offsets count its decoded bytes.
 *
 * <p>The planner cuts a file by its name alone, which spares it a request for each. So every chunk
 * looks at the start of its file, and all of them come to the same view of whether it can be split.
 */
public final class ChunkBytes implements Closeable {
  private final Chunk chunk;
  private final InputOpener opener;
  private final InputFormat format;
  private final long sampleBytes;
  private final boolean isAsStored;
  private final boolean canSplit;
  private final int firstOffset;
  private InputStream in;
  private boolean isUnread = true;

  private ChunkBytes(Chunk chunk, InputOpener opener, InputFormat format) throws IOException {
    this.chunk = chunk;
    this.opener = opener;
    this.format = format;
    sampleBytes = format.sampleBytes();
    FileContent content = openContent(chunk.startBytes() == 0 ? chunk.endBytes() : 0);
    in = content;
    isAsStored = content.isAsStored();
    canSplit = isAsStored && format.canSplit(chunk.file().location());
    firstOffset = content.firstOffset();
  }

  /** Returns nothing if another chunk of the file has all of its records. */
  public static Optional<ChunkBytes> open(Chunk chunk, InputOpener opener, InputFormat format)
      throws IOException {
    boolean isFirst = chunk.startBytes() == 0;
    if (isFirst || format.canSplit(chunk.file().location())) {
      ChunkBytes bytes = new ChunkBytes(chunk, opener, format);
      if (isFirst || bytes.canSplit) {
        return Optional.of(bytes);
      }
      bytes.close();
    }
    return Optional.empty();
  }

  public Location file() {
    return chunk.file().location();
  }

  public boolean canSplit() {
    return canSplit;
  }

  /** Returns the offset of the file's first record, which is past any byte-order mark. */
  public int firstOffset() {
    return firstOffset;
  }

  /** Returns a record's offset as programs know it. They tell the first by its 0. */
  public long keyAt(long offset) {
    return offset == firstOffset ? 0 : offset;
  }

  public long start() {
    return chunk.startBytes();
  }

  /** Returns the offset from which records belong to the next chunk. */
  public long end() {
    if (!canSplit) {
      return sampleBytes;
    }
    long end = Math.min(sampleBytes, chunk.endBytes());
    return end < chunk.file().size() ? end : Long.MAX_VALUE;
  }

  /** Streams the chunk and what follows it, and closes the stream that it returned before. */
  public InputStream from(long offset) throws IOException {
    if (!isUnread || offset != firstOffset) {
      in.close();
      if (isAsStored) {
        in = opener.open(new Chunk(chunk.file(), offset, Math.max(offset, chunk.endBytes())));
      } else {
        in = openContent(chunk.file().size());
        in.skipNBytes(offset - firstOffset);
      }
    }
    isUnread = false;
    return in;
  }

  /** Streams a file that can be split from any offset, of which little is likely to be read. */
  public InputStream peek(long offset) throws IOException {
    return opener.open(new Chunk(chunk.file(), offset, offset));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Takes how much is likely to be read. */
  private FileContent openContent(long likelyBytes) throws IOException {
    return new FileContent(opener.open(new Chunk(chunk.file(), 0, likelyBytes)), file(), format);
  }
}
