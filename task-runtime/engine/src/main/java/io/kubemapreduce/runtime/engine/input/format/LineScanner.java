package io.kubemapreduce.runtime.engine.input.format;

import io.kubemapreduce.runtime.engine.sort.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts a stream at a delimiter, and shows each piece in place. The last need not have one. */
public final class LineScanner {
  private static final int BUFFER_BYTES = 64 << 10;

  /**
   * A file is read through a buffer outside the heap, as large as the read, which the JDK keeps.
   */
  private static final int MAX_READ_BYTES = 1 << 20;

  /** Thrown for a line past the limit. */
  public static final class TooLongException extends IOException {
    private static final long serialVersionUID = 1;

    TooLongException(int limitBytes) {
      super("a line is longer than " + limitBytes + " bytes");
    }
  }

  private final InputStream in;
  private final byte[] delimiter;
  private final byte lastDelimiterByte;
  private final int maxLineBytes;
  private byte[] buffer = new byte[BUFFER_BYTES];
  private long bufferOffset;
  private int filled;
  private int lineStart;
  private int lineEnd;
  private int nextStart;

  /** Cuts at each line feed. */
  public LineScanner(InputStream in, int maxLineBytes) {
    this(in, new byte[] {'\n'}, maxLineBytes);
  }

  public LineScanner(InputStream in, byte[] delimiter, int maxLineBytes) {
    this.in = in;
    this.delimiter = delimiter;
    this.maxLineBytes = maxLineBytes;
    lastDelimiterByte = delimiter[delimiter.length - 1];
  }

  /** Moves to the next line. Returns false at the end. */
  public boolean next() throws IOException {
    lineStart = nextStart;
    int delimiterEnd = findDelimiterEnd(lineStart);
    while (delimiterEnd < 0) {
      int searched = filled - lineStart;
      requireWithinLimit(searched - delimiter.length);
      if (!refill()) {
        lineEnd = filled;
        nextStart = filled;
        requireWithinLimit(length());
        return lineEnd > lineStart;
      }
      delimiterEnd = findDelimiterEnd(lineStart + searched);
    }
    lineEnd = delimiterEnd - delimiter.length;
    nextStart = delimiterEnd;
    requireWithinLimit(length());
    return true;
  }

  /** Drops the line that {@link #next} has found too long. */
  public void dropLongLine() throws IOException {
    nextStart = lineStart;
    skipLine(Long.MAX_VALUE);
  }

  /** Drops bytes through the next delimiter, in constant memory. Gives up past an offset. */
  void skipLine(long giveUpOffset) throws IOException {
    lineStart = nextStart;
    int delimiterEnd;
    while ((delimiterEnd = findDelimiterEnd(lineStart)) < 0) {
      lineStart = Math.max(lineStart, filled - delimiter.length + 1);
      if (bufferOffset + filled >= giveUpOffset || !refill()) {
        nextStart = filled;
        return;
      }
    }
    nextStart = delimiterEnd;
  }

  public byte[] bytes() {
    return buffer;
  }

  public int start() {
    return lineStart;
  }

  /** Returns the line's length without its delimiter. */
  public int length() {
    return lineEnd - lineStart;
  }

  /** Whether the line ended with a delimiter, and not with the stream. */
  public boolean hasDelimiter() {
    return nextStart > lineEnd;
  }

  /** Whether this line is the rest of the stream, and has carriage returns before its end. */
  public boolean isLastWithReturns() {
    return !hasDelimiter() && Bytes.indexOf(buffer, lineStart, lineEnd - 1, (byte) '\r') >= 0;
  }

  /** Returns how many bytes of the stream come before the next line. */
  public long nextOffset() {
    return bufferOffset + nextStart;
  }

  /** Returns the index after the first delimiter that ends at or after an index, or -1. */
  private int findDelimiterEnd(int from) {
    int last = Bytes.indexOf(buffer, from, filled, lastDelimiterByte);
    while (last >= 0 && delimiter.length > 1 && !delimiterEndsAt(last + 1)) {
      last = Bytes.indexOf(buffer, last + 1, filled, lastDelimiterByte);
    }
    return last < 0 ? -1 : last + 1;
  }

  private boolean delimiterEndsAt(int end) {
    int start = end - delimiter.length;
    return start >= lineStart && Arrays.equals(buffer, start, end, delimiter, 0, delimiter.length);
  }

  private boolean refill() throws IOException {
    if (lineStart > 0) {
      // Room that one long line took is given back.
      boolean isOversized =
          buffer.length > 4 * MAX_READ_BYTES && filled - lineStart < MAX_READ_BYTES;
      byte[] target = isOversized ? new byte[MAX_READ_BYTES] : buffer;
      System.arraycopy(buffer, lineStart, target, 0, filled - lineStart);
      buffer = target;
      bufferOffset += lineStart;
      filled -= lineStart;
      lineStart = 0;
    } else if (filled == buffer.length) {
      buffer =
          Arrays.copyOf(buffer, (int) Math.min(2L * filled, (long) maxLineBytes + BUFFER_BYTES));
    }
    int count = in.read(buffer, filled, Math.min(MAX_READ_BYTES, buffer.length - filled));
    filled += Math.max(0, count);
    return count >= 0;
  }

  private void requireWithinLimit(int length) throws TooLongException {
    if (length > maxLineBytes) {
      throw new TooLongException(maxLineBytes);
    }
  }
}
