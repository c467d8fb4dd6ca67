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
    return new Text(Arrays.copyOfRange(source, start, start + count), 0, count);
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
    return Integer.parseInt(toString());
  }

  /** Parses the text as {@link Long#parseLong} does. */
  public long toLong() {
    return Long.parseLong(toString());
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

  private static boolean isSpace(byte value) {
    return value <= ' ' && (value == ' ' || (value >= '\t' && value <= '\r'));
  }

  private final class Words implements Iterator<Text> {
    private int position = start;

    @Override
    public boolean hasNext() {
      while (position < end && isSpace(bytes[position])) {
        position++;
      }
      return position < end;
    }

    @Override
    public Text next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      int wordStart = position;
      int wordEnd = wordStart + 1;
      while (wordEnd < end && !isSpace(bytes[wordEnd])) {
        wordEnd++;
      }
      position = wordEnd;
      return new Text(bytes, wordStart, wordEnd);
    }
  }
}
