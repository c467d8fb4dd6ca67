package io.kubemapreduce.api;

/** A range of bytes that a {@link Codec} reads from. Numbers are big-endian. */
public final class ByteSource {
  private byte[] bytes = {};
  private int position;
  private int end;

  /** All ones while a descending codec reads, which stores each bit flipped. */
  private int flip;

  /** Points at a range, without copying it, and returns this. */
  public ByteSource reset(byte[] source, int start, int count) {
    bytes = source;
    position = start;
    end = start + count;
    flip = 0;
    return this;
  }

  public byte readByte() {
    return (byte) (bytes[advance(1)] ^ flip);
  }

  public int readInt() {
    return (int) ByteSink.INTS.get(bytes, advance(Integer.BYTES)) ^ flip;
  }

  public long readLong() {
    return (long) ByteSink.LONGS.get(bytes, advance(Long.BYTES)) ^ flip;
  }

  /** Returns a copy of all that is left. */
  public Text readRest() {
    int count = remaining();
    return Text.copyOf(bytes, advance(count), count);
  }

  public int remaining() {
    return end - position;
  }

  void flipBits() {
    flip = ~flip;
  }

  private int advance(int count) {
    if (count > remaining()) {
      throw new IllegalStateException("a codec read more bytes than it wrote");
    }
    int start = position;
    position = start + count;
    return start;
  }
}
