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

  private static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 8;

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

  /** Where {@link #rewind} goes back to, or -1. */
  private int mark = -1;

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

  /** Keeps all lines from the next one on in memory, until {@link #rewind} or {@link #unmark}. */
  public void mark() {
    mark = nextStart;
  }

  public void unmark() {
    mark = -1;
  }

  /** Goes back to the mark. Returns false if there is none. */
  public boolean rewind() {
    if (mark < 0) {
      return false;
    }
    nextStart = mark;
    mark = -1;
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
    int kept = mark < 0 ? lineStart : mark;
    if (kept > 0) {
      // Room that one long line took is given back.
      boolean isOversized = buffer.length > 4 * MAX_READ_BYTES && filled - kept < MAX_READ_BYTES;
      byte[] target = isOversized ? new byte[MAX_READ_BYTES] : buffer;
      System.arraycopy(buffer, kept, target, 0, filled - kept);
      buffer = target;
      bufferOffset += kept;
      filled -= kept;
      lineStart -= kept;
      mark = Math.min(mark, 0);
    } else if (filled == buffer.length) {
      long most = (long) maxLineBytes + BUFFER_BYTES + (mark < 0 ? 0 : filled);
      buffer = Arrays.copyOf(buffer, (int) Math.min(Math.min(2L * filled, most), MAX_ARRAY_BYTES));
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
