package io.kubemapreduce.runtime.engine.input.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.Escapes;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import java.io.IOException;

/**
 * Reads the lines that start in a chunk. A line ends with LF, CRLF or the job's delimiter, or with
 * the file.
 */
public final class TextReader implements ChunkReader {
  /** What a line may have besides its record: a line ending. */
  public static final int TRIMMED_BYTES = 2;

  private final ChunkBytes chunk;
  private final InputFormat format;
  private final boolean readsLines;
  private final long streamStart;
  private final long end;
  private final LineScanner lines;
  private long offset = -1;
  private boolean isInLongLine;
  private int start;
  private int length;

  public TextReader(ChunkBytes chunk, InputFormat format) throws IOException {
    this.chunk = chunk;
    this.format = format;
    readsLines = format.delimiter().isEmpty();
    byte[] delimiter = format.delimiter().orElse("\n").getBytes(UTF_8);
    // Whether a line starts at the chunk's first byte shows in the bytes before.
    streamStart = Math.max(chunk.firstOffset(), chunk.start() - delimiter.length);
    end = chunk.end();
    lines =
        new LineScanner(
            chunk.from(streamStart), delimiter, format.maxRecordBytes() + TRIMMED_BYTES);
  }

  @Override
  public boolean next() throws IOException {
    if (offset < 0 && chunk.start() > chunk.firstOffset()) {
      lines.skipLine(end - streamStart);
    }
    if (isInLongLine) {
      isInLongLine = false;
      lines.dropLongLine();
    }
    offset = streamStart + lines.nextOffset();
    try {
      if (offset >= end || !lines.next()) {
        return false;
      }
    } catch (LineScanner.TooLongException e) {
      isInLongLine = true;
      throw format.tooLarge(chunk.file(), key());
    }
    start = lines.start();
    length = lines.length();
    if (readsLines && offset == chunk.firstOffset() && lines.isLastWithReturns()) {
      throw format.loneReturns(chunk.file());
    }
    if (readsLines) {
      dropLast('\r');
    } else if (!lines.hasDelimiter() && dropLast('\n')) {
      dropLast('\r'); // An editor's last newline is no part of the last record.
    }
    if (length > format.maxRecordBytes()) {
      throw format.tooLarge(chunk.file(), key());
    }
    return length > 0 || lines.hasDelimiter();
  }

  @Override
  public Long key() {
    return chunk.keyAt(offset);
  }

  @Override
  public Text value() {
    return Text.copyOf(lines.bytes(), start, length);
  }

  @Override
  public void writeLine(ByteSink out) {
    writePart(0, length, out);
  }

  @Override
  public String place() {
    return "byte " + key();
  }

  /** Returns the array that holds the record, until the next. */
  public byte[] bytes() {
    return lines.bytes();
  }

  public int start() {
    return start;
  }

  public int length() {
    return length;
  }

  /** Appends a part of the record as {@link #writeLine} would. */
  void writePart(int from, int to, ByteSink out) {
    if (readsLines) {
      out.write(lines.bytes(), start + from, to - from);
    } else {
      Escapes.writeKeepingTabs(lines.bytes(), start + from, start + to, out);
    }
  }

  /** Returns where a byte first stands in the record, or -1. */
  int indexOf(byte wanted) {
    int index = Bytes.indexOf(lines.bytes(), start, start + length, wanted);
    return index < 0 ? -1 : index - start;
  }

  private boolean dropLast(char unwanted) {
    boolean isThere = length > 0 && lines.bytes()[start + length - 1] == unwanted;
    length -= isThere ? 1 : 0;
    return isThere;
  }
}
