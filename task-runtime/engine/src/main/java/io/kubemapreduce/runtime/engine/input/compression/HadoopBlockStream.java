package io.kubemapreduce.runtime.engine.input.compression;

import io.airlift.compress.Decompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Reads what Hadoop's Snappy, LZ4 and LZO codecs write: the length of some content, then that
 * content as compressed blocks that each follow their own length, and so on.
 */
final class HadoopBlockStream extends BlockStream {
  private int announcedBytes;

  /** Takes a stream that supports marks. */
  HadoopBlockStream(InputStream in, Decompressor decompressor) {
    super(in, decompressor);
  }

  @Override
  ByteBuffer nextBlock() throws IOException {
    while (announcedBytes == 0) {
      in.mark(1);
      if (in.read() < 0) {
        return ByteBuffer.allocate(0);
      }
      in.reset();
      announcedBytes = in.readInt();
    }
    ByteBuffer block = readCompressed(in.readInt(), Math.min(announcedBytes, MAX_BLOCK_BYTES));
    announcedBytes -= block.remaining();
    return block;
  }
}
