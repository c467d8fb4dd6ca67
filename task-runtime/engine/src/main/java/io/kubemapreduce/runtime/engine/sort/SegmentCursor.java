package io.kubemapreduce.runtime.engine.sort;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reads the records of a segment, and checks each block before it shows any of it. */
final class SegmentCursor extends RecordCursor {
  private final Segment segment;
  private final FileChannel channel;
  private final ByteBuffer header = ByteBuffer.allocate(RunFile.BLOCK_HEADER_BYTES);
  private byte[] block = {};
  private int blockEnd;
  private int nextRecord;
  private long nextBlock;

  SegmentCursor(Segment segment) throws IOException {
    this.segment = segment;
    channel = FileChannel.open(segment.file());
    nextBlock = segment.startBytes();
  }

  /** Returns the length of a segment's largest block, which is the memory that reading it takes. */
  static int largestBlock(Segment segment) throws IOException {
    int largest = 0;
    try (SegmentCursor cursor = new SegmentCursor(segment)) {
      while (cursor.nextBlock < segment.endBytes()) {
        int length = cursor.readBlockLength();
        largest = Math.max(largest, length);
        cursor.nextBlock += RunFile.BLOCK_HEADER_BYTES + length;
      }
    }
    return largest;
  }

  @Override
  public boolean next() throws IOException {
    while (nextRecord == blockEnd) {
      if (!readBlock()) {
        return false;
      }
    }
    nextRecord = show(block, nextRecord);
    return true;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private boolean readBlock() throws IOException {
    if (nextBlock == segment.endBytes()) {
      return false;
    }
    int length = readBlockLength();
    long bodyStart = nextBlock + RunFile.BLOCK_HEADER_BYTES;
    if (length > block.length) {
      block = new byte[length];
    }
    RunFile.read(channel, segment, bodyStart, ByteBuffer.wrap(block, 0, length));
    if (RunFile.checksum(block, 0, length) != header.getInt()) {
      throw new CorruptRunException(
          segment, "the block at byte " + nextBlock + " fails its checksum");
    }
    blockEnd = length;
    nextRecord =
        nextBlock == segment.startBytes() ? firstRecordFrom(segment.keys().fromBytes(), 0) : 0;
    nextBlock = bodyStart + length;
    if (nextBlock == segment.endBytes()) {
      blockEnd = segment.keys().toBytes().map(to -> firstRecordFrom(to, nextRecord)).orElse(length);
    }
    return true;
  }

  /** Leaves the header at the block's checksum. */
  private int readBlockLength() throws IOException {
    RunFile.read(channel, segment, nextBlock, header.clear());
    int length = header.getInt();
    long roomBytes = segment.endBytes() - nextBlock - RunFile.BLOCK_HEADER_BYTES;
    if (length <= 0 || header.getInt() != ~length || length > roomBytes) {
      throw new CorruptRunException(
          segment, "the block at byte " + nextBlock + " has a wrong length");
    }
    return length;
  }

  private int firstRecordFrom(byte[] key, int start) {
    int index = start;
    while (index < blockEnd) {
      int next = show(block, index);
      if (compareKey(key) >= 0) {
        break;
      }
      index = next;
    }
    return index;
  }
}
