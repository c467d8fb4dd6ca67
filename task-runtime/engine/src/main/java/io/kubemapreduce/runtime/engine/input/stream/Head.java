package io.kubemapreduce.runtime.engine.input.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/** The first bytes of a stream, where formats have their signatures. */
public final class Head {
  /** A tar header, which is the longest that is looked at. */
  public static final int MAX_BYTES = 512;

  private final byte[] bytes;

  private Head(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Leaves the stream where it was. It must have room for {@link #MAX_BYTES}. */
  public static Head ofPushback(PushbackInputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES);
    in.unread(bytes);
    return new Head(bytes);
  }

  /** Leaves the stream where it was. It must support marks. */
  public static Head ofMarkable(InputStream in) throws IOException {
    in.mark(MAX_BYTES);
    byte[] bytes = in.readNBytes(MAX_BYTES);
    in.reset();
    return new Head(bytes);
  }

  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return bytes.length;
  }

  /** Returns a character for each byte. */
  public String text() {
    return new String(bytes, ISO_8859_1);
  }

  /** Takes a character for each byte. */
  public boolean has(int offset, String signature) {
    return text().startsWith(signature, offset);
  }

  /**
   * Whether it has a control byte other than white space, a terminal's escape, and the three
   * separators of Hive's text tables.
   */
  public boolean isBinary() {
    for (byte value : bytes) {
      if (value >= 0 && value < ' ' && "\1\2\3\t\n\13\f\r\33".indexOf(value) < 0) {
        return true;
      }
    }
    return false;
  }
}
