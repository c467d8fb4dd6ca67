package io.kubemapreduce.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable run of bytes, usually UTF-8. Unlike a string it is never decoded, so it is fast and
 * any byte passes through unchanged. Positions count bytes, and slices share their memory.
 */
public final class Text implements Comparable<Text> {

  private static final int DIGITS_THAT_FIT_A_LONG = 18;

  private final byte[] bytes;
  private final int start;
  private final int end;

  private Text(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  /** Returns the string as UTF-8. */
  public static Text of(String string) {
    byte[] bytes = string.getBytes(UTF_8);
    return new Text(bytes, 0, bytes.length);
  }

  public static Text copyOf(byte[] source) {
    return copyOf(source, 0, source.length);
  }

  public static Text copyOf(byte[] source, int start, int count) {
    Objects.checkFromIndexSize(start, count, source.length);
    // The spare bytes let any slice be read a long at a time.
    byte[] copy = new byte[count + ByteSink.SHORT_BYTES];
    System.arraycopy(source, start, copy, 0, count);
    return new Text(copy, 0, count);
  }

  public int length() {
    return end - start;
  }

  public boolean isEmpty() {
    return start == end;
  }

  public byte byteAt(int index) {
    return bytes[start + Objects.checkIndex(index, length())];
  }

  /** Returns the bytes at {@code from} and after, up to but not including {@code to}. */
  public Text slice(int from, int to) {
    Objects.checkFromToIndex(from, to, length());
    return new Text(bytes, start + from, start + to);
  }

  /** Returns the runs of bytes between ASCII white space: space, tab, LF, VT, FF and CR. */
  public Iterable<Text> words() {
    return Words::new;
  }

  /** Returns the fields between the occurrences of an ASCII character, empty ones included. */
  public List<Text> split(char separator) {
    if (separator > Byte.MAX_VALUE) {
      throw new IllegalArgumentException("the separator must be ASCII, not " + separator);
    }
    List<Text> fields = new ArrayList<>();
    int fieldStart = start;
    for (int i = start; i < end; i++) {
      if (bytes[i] == separator) {
        fields.add(new Text(bytes, fieldStart, i));
        fieldStart = i + 1;
      }
    }
    fields.add(new Text(bytes, fieldStart, end));
    return fields;
  }

  /** Parses the text as {@link Integer#parseInt} does. */
  public int toInt() {
    long number = plainDigits();
    return number >= 0 && number <= Integer.MAX_VALUE ? (int) number : Integer.parseInt(toString());
  }

  /** Parses the text as {@link Long#parseLong} does. */
  public long toLong() {
    long number = plainDigits();
    return number >= 0 ? number : Long.parseLong(toString());
  }

  /** Parses the text as {@link Double#parseDouble} does. */
  public double toDouble() {
    return Double.parseDouble(toString());
  }

  public byte[] toByteArray() {
    return Arrays.copyOfRange(bytes, start, end);
  }

  /** Appends the bytes as they are. */
  public void writeTo(ByteSink out) {
    out.write(bytes, start, length());
  }

  /** Orders by unsigned bytes, a prefix first. */
  @Override
  public int compareTo(Text other) {
    return Arrays.compareUnsigned(bytes, start, end, other.bytes, other.start, other.end);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Text text && compareTo(text) == 0;
  }

  @Override
  public int hashCode() {
    int hash = 1;
    for (int i = start; i < end; i++) {
      hash = 31 * hash + bytes[i];
    }
    return hash;
  }

  /** Decodes the bytes as UTF-8, with U+FFFD for those that are not. */
  @Override
  public String toString() {
    return new String(bytes, start, length(), UTF_8);
  }

  /** Returns the number if it is a few ASCII digits. Else returns -1, and the JDK must judge it. */
  private long plainDigits() {
    if (isEmpty() || length() > DIGITS_THAT_FIT_A_LONG) {
      return -1;
    }
    long number = 0;
    for (int i = start; i < end; i++) {
      int digit = bytes[i] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = number * 10 + digit;
    }
    return number;
  }

  /**
   * Finds words a window at a time. {@link #next} is tiny, so that it is inlined and makes no
   * object.
   */
  private final class Words implements Iterator<Text> {
    private int window;
    private int windowEnd = start;

    /**
     * A bit for each of the window's bytes at which a word starts or ends, but for those that are
     * passed. A word that fills the window has no end here, but in {@link #windowEnd}.
     */
    private long edges;

    @Override
    public boolean hasNext() {
      while (edges == 0 && windowEnd < end) {
        window = windowEnd;
        long inWords = WhiteSpace.otherBytes(bytes, window, end);
        // A word that reaches the last byte is left to the next window, unless it fills this one.
        int lastWordBytes = Long.numberOfLeadingZeros(~inWords);
        if (lastWordBytes == Long.SIZE) {
          windowEnd = WhiteSpace.endOfWord(bytes, window, end);
          edges = 1;
        } else {
          windowEnd = window + Math.min(Long.SIZE - lastWordBytes, end - window);
          inWords &= -1L >>> lastWordBytes;
          edges = inWords ^ (inWords << 1);
        }
      }
      return edges != 0;
    }

    @Override
    public Text next() {
      if (edges == 0 && !hasNext()) {
        throw new NoSuchElementException();
      }
      int wordStart = window + Long.numberOfTrailingZeros(edges);
      edges &= edges - 1;
      int wordEnd = edges == 0 ? windowEnd : window + Long.numberOfTrailingZeros(edges);
      edges &= edges - 1;
      return new Text(bytes, wordStart, wordEnd);
    }
  }
}
