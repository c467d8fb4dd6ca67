package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

import java.util.function.IntSupplier;

/** Decodes the hybrid of runs and bit-packing that holds levels and dictionary indexes. */
final class HybridDecoder implements IntSupplier {
  private final PageBytes in;
  private final int bitWidth;
  private long leftInRun;
  private boolean isPacked;
  private int repeated;
  private long nextBit;

  HybridDecoder(PageBytes in, int bitWidth) {
    require(bitWidth <= Integer.SIZE, "a page has indexes of more than 32 bits");
    this.in = in;
    this.bitWidth = bitWidth;
  }

  @Override
  public int getAsInt() {
    while (leftInRun == 0) {
      startRun();
    }
    leftInRun--;
    if (!isPacked) {
      return repeated;
    }
    int value = (int) in.bitsAt(nextBit, bitWidth);
    nextBit += bitWidth;
    return value;
  }

  private void startRun() {
    long header = in.readVarint();
    require(header >>> Integer.SIZE == 0, "a run is longer than any page");
    long count = header >>> 1;
    isPacked = (header & 1) == 1;
    if (isPacked) {
      // Some writers leave out the padding of the last group.
      long bytes = Math.min(count * bitWidth, in.remaining());
      nextBit = 8L * in.take(bytes);
      leftInRun = bitWidth == 0 ? 8 * count : 8 * bytes / bitWidth;
    } else {
      int bytes = (bitWidth + 7) / 8;
      repeated = (int) in.bitsAt(8L * in.take(bytes), 8 * bytes);
      leftInRun = count;
    }
  }
}
