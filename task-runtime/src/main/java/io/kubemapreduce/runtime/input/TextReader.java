package io.kubemapreduce.runtime.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.fields.Escapes;
import io.kubemapreduce.runtime.sort.Bytes;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads the lines that start in a chunk. A line ends with LF, CRLF or the job's delimiter, or with
 * the file.
 */
final class TextReader implements ChunkReader {
  /** What a line may have besides its record: a byte-order mark and a line ending. */
  static final int TRIMMED_BYTES = 5;

  private final ChunkBytes chunk;
  private final InputFormat format;
  private final boolean readsLines;
  private final long streamStart;
  private final long end;
  private final InputStream in;
  private final LineScanner lines;
  private long offset = -1;
  private int start;
  private int length;

  TextReader(ChunkBytes chunk, InputFormat format) throws IOException {
    this.chunk = chunk;
    this.format = format;
    readsLines = format.delimiter().isEmpty();
    byte[] delimiter = format.delimiter().orElse("\n").getBytes(UTF_8);
    // Whether a line starts at the chunk's first byte shows in the bytes before.
    streamStart = Math.max(0, chunk.start() - delimiter.length);
    end = chunk.end();
    in = chunk.open(streamStart);
    lines = new LineScanner(in, delimiter, format.maxRecordBytes() + TRIMMED_BYTES);
  }

  @Override
  public boolean next() throws IOException {
    if (offset < 0 && chunk.start() > 0) {
      lines.skipLine(end - streamStart);
    }
    offset = streamStart + lines.nextOffset();
    try {
      if (offset >= end || !lines.next()) {
        return false;
      }
    } catch (LineScanner.TooLongException e) {
      throw format.tooLarge(chunk.file(), offset);
    }
    start = lines.start();
    length = lines.length();
    if (offset == 0) {
      skipMark();
    }
    if (readsLines) {
      dropLast('\r');
    } else if (!lines.hasDelimiter() && dropLast('\n')) {
      dropLast('\r'); // An editor's last newline is no part of the last record.
    }
    if (length > format.maxRecordBytes()) {
      throw format.tooLarge(chunk.file(), offset);
    }
    return length > 0 || lines.hasDelimiter();
  }

  @Override
  public Object key() {
    return offset;
  }

  @Override
  public Text value() {
    return Text.copyOf(lines.bytes(), start, length);
  }

  @Override
  public void writeLine(ByteSink out) {
    if (readsLines) {
      out.write(lines.bytes(), start, length);
    } else {
      Escapes.writeKeepingTabs(value(), out);
    }
  }

  @Override
  public String place() {
    return "byte " + offset;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Appends a part of the record as {@link #writeLine} would. */
  void writePart(Text part, ByteSink out) {
    if (readsLines) {
      part.writeTo(out);
    } else {
      Escapes.writeKeepingTabs(part, out);
    }
  }

  /** Returns where a byte first stands in the record, or -1. */
  int indexOf(byte wanted) {
    int index = Bytes.indexOf(lines.bytes(), start, start + length, wanted);
    return index < 0 ? -1 : index - start;
  }

  private void skipMark() {
    FileStart.check(lines, format, chunk.file());
    int mark = FileStart.markLength(lines.bytes(), start, length);
    start += mark;
    length -= mark;
  }

  private boolean dropLast(char unwanted) {
    boolean isThere = length > 0 && lines.bytes()[start + length - 1] == unwanted;
    length -= isThere ? 1 : 0;
    return isThere;
  }
}
