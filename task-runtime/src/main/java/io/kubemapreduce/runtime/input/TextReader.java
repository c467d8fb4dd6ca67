package io.kubemapreduce.runtime.input;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Reads the lines that start in a chunk. A line ends with LF or CRLF, or with the file. */
final class TextReader implements ChunkReader {
  private static final int MAX_LINE_BYTES = 64 << 20;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final Chunk chunk;
  private final long streamStart;
  private final InputStream in;
  private final LineScanner lines;
  private long offset = -1;
  private int start;
  private int length;

  TextReader(Chunk chunk, InputOpener opener) throws IOException {
    this.chunk = chunk;
    // Whether a line starts at the chunk's first byte shows in the byte before.
    streamStart = Math.max(0, chunk.startBytes() - 1);
    in = opener.open(chunk, streamStart);
    lines = new LineScanner(in, MAX_LINE_BYTES);
  }

  @Override
  public boolean next() throws IOException {
    if (offset < 0 && chunk.startBytes() > 0) {
      lines.skipLine(chunk.endBytes() - streamStart);
    }
    offset = streamStart + lines.nextOffset();
    try {
      if (offset >= chunk.endBytes() || !lines.next()) {
        return false;
      }
    } catch (LineScanner.TooLongException e) {
      throw new FatalException(
          "In " + chunk.file().location() + " at " + place() + ", " + e.getMessage() + ".", e);
    }
    start = lines.start();
    length = lines.length();
    if (offset == 0 && startsWith(BYTE_ORDER_MARK)) {
      start += BYTE_ORDER_MARK.length;
      length -= BYTE_ORDER_MARK.length;
    }
    if (length > 0 && lines.bytes()[start + length - 1] == '\r') {
      length--;
    }
    return true;
  }

  @Override
  public Object key() {
    return offset;
  }

  @Override
  public Object value() {
    return Text.copyOf(lines.bytes(), start, length);
  }

  @Override
  public void writeLine(ByteSink out) {
    out.write(lines.bytes(), start, length);
  }

  @Override
  public String place() {
    return "byte " + offset;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean startsWith(byte[] prefix) {
    return length >= prefix.length
        && Arrays.equals(lines.bytes(), start, start + prefix.length, prefix, 0, prefix.length);
  }
}
