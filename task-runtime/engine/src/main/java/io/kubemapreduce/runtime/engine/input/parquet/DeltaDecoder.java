package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

/**
 * Decodes DELTA_BINARY_PACKED: a first number, then blocks that each have a least difference and
 * miniblocks of what the differences exceed it by. Sums wrap around, as the writer's did.
 */
final class DeltaDecoder {
  private final PageBytes in;
  private final long miniblocks;
  private final long miniblockValues;
  private final long count;
  private long decoded;
  private long value;
  private long leastDelta;
  private PageBytes bitWidths;
  private int bitWidth;
  private long leftInMiniblock;
  private long nextBit;

  /** Takes how many values the page can have. */
  DeltaDecoder(PageBytes in, int maxCount) {
    this.in = in;
    long blockValues = in.readVarint();
    miniblocks = in.readVarint();
    count = in.readVarint();
    value = in.readZigZag();
    require(
        miniblocks > 0
            && miniblocks <= blockValues
            && blockValues <= Integer.MAX_VALUE
            && blockValues % (8 * miniblocks) == 0,
        "a page has blocks of an impossible size");
    require(count >= 0 && count <= maxCount, "a page has more values than its header says");
    miniblockValues = blockValues / miniblocks;
    bitWidths = in.slice(0);
  }

  /** Returns a decoder of the numbers at a cursor, and moves that past them. */
  static DeltaDecoder split(PageBytes in, int maxCount) {
    DeltaDecoder numbers = new DeltaDecoder(in.copy(), maxCount);
    DeltaDecoder scout = new DeltaDecoder(in, maxCount);
    for (long left = scout.count - 1; left > 0; left -= scout.leftInMiniblock) {
      scout.startMiniblock();
    }
    return numbers;
  }

  long next() {
    require(decoded < count, "a page has fewer values than its header says");
    if (decoded++ > 0) {
      if (leftInMiniblock == 0) {
        startMiniblock();
      }
      leftInMiniblock--;
      long delta = in.bitsAt(nextBit, Math.min(bitWidth, Integer.SIZE));
      if (bitWidth > Integer.SIZE) {
        delta |= in.bitsAt(nextBit + Integer.SIZE, bitWidth - Integer.SIZE) << Integer.SIZE;
      }
      nextBit += bitWidth;
      value += leastDelta + delta;
    }
    return value;
  }

  private void startMiniblock() {
    if (bitWidths.remaining() == 0) {
      leastDelta = in.readZigZag();
      bitWidths = in.slice(miniblocks);
    }
    bitWidth = bitWidths.readByte();
    require(bitWidth <= Long.SIZE, "a page has differences of more than 64 bits");
    // Some writers leave out the padding of the last miniblock.
    long bytes = Math.min(miniblockValues / 8 * bitWidth, in.remaining());
    nextBit = 8L * in.take(bytes);
    leftInMiniblock = bitWidth == 0 ? miniblockValues : 8 * bytes / bitWidth;
    require(leftInMiniblock > 0, "a page is shorter than its content");
  }
}
