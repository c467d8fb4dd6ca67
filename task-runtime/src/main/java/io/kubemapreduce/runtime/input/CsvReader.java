package io.kubemapreduce.runtime.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.fields.Escapes;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads the rows between the {@link CsvCut}s at a chunk's two ends, and skips empty ones. */
final class CsvReader implements ChunkReader {
  private final ChunkBytes chunk;
  private final InputFormat format;
  private final byte lineEnding;
  private InputStream in;
  private LineScanner lines;
  private long streamStart;
  private long lineOffset;
  private int lineStart;
  private boolean isLinePending;
  private CsvRow row = new CsvRow((byte) ',');
  private List<String> header = List.of();
  private List<Integer> unnamedColumns = List.of();
  private long offset = -1;
  private long end = CsvCut.NONE;

  CsvReader(ChunkBytes chunk, InputFormat format) throws IOException {
    this.chunk = chunk;
    this.format = format;
    BufferedInputStream top =
        new BufferedInputStream(chunk.start() == 0 ? chunk.open(0) : chunk.peek(0));
    try {
      lineEnding = CsvSeparator.ofLines(top);
    } catch (IOException | RuntimeException e) {
      top.close();
      throw e;
    }
    in = top;
    lines = scan(top);
  }

  /** Returns where a line ends, without any CR. */
  static int endOf(LineScanner line) {
    int end = line.start() + line.length();
    return line.length() > 0 && line.bytes()[end - 1] == '\r' ? end - 1 : end;
  }

  @Override
  public boolean next() throws IOException {
    if (offset < 0) {
      begin();
    }
    if (!nextRow()) {
      requireCleanCut();
      return false;
    }
    if (!header.isEmpty() && row.fieldCount() != header.size()) {
      throw malformed(
          "has %d fields, but the header has %d; without spec.input.header, the program gets rows of any width"
              .formatted(row.fieldCount(), header.size()));
    }
    if (unnamedColumns.size() > 1) {
      requireNamedColumns();
    }
    return true;
  }

  @Override
  public Object key() {
    return offset;
  }

  @Override
  public Object value() {
    return new Row(header, row.fields());
  }

  @Override
  public void writeLine(ByteSink out) {
    Escapes.writeFields(row.fields(), out);
  }

  @Override
  public String place() {
    return "byte " + offset;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Reads what the top of the file says, and moves to the chunk's own rows. */
  private void begin() throws IOException {
    byte separator = readSeparator();
    row = new CsvRow(separator);
    if (format.hasHeader() && nextRow()) {
      header = row.fields().stream().map(Text::toString).toList();
      // Columns before the first name are a data frame's index.
      unnamedColumns =
          IntStream.range(0, header.size())
              .dropWhile(column -> header.get(column).isBlank())
              .filter(column -> header.get(column).isBlank())
              .boxed()
              .toList();
    }
    long firstRow = nextOffset();
    end = chunk.canSplit() ? cut(chunk.end(), firstRow, separator) : chunk.end();
    long start = cut(chunk.start(), firstRow, separator);
    if (start >= end) {
      end = nextOffset();
    } else if (chunk.start() > 0) {
      in.close();
      in = chunk.open(start);
      lines = scan(in);
      streamStart = start;
      isLinePending = false;
    }
  }

  private LineScanner scan(InputStream stream) {
    return new LineScanner(
        stream, new byte[] {lineEnding}, format.maxRecordBytes() + TextReader.TRIMMED_BYTES);
  }

  /** A title that was padded to the table's width would otherwise pass for the header. */
  private void requireNamedColumns() {
    List<Text> fields = row.fields();
    if (unnamedColumns.stream().filter(column -> !fields.get(column).isEmpty()).count() > 1) {
      throw malformed(
          "has values in columns that the header "
              + header
              + " does not name; remove any title above the header, or name the columns");
    }
  }

  private long cut(long near, long firstRow, byte separator) throws IOException {
    if (near <= firstRow) {
      return firstRow;
    }
    return near == CsvCut.NONE ? near : CsvCut.near(near, chunk, separator, this::scan);
  }

  private byte readSeparator() throws IOException {
    String line = "";
    offset = 0;
    while (line.isBlank() && nextLine()) {
      offset = nextOffset();
      line = new String(lines.bytes(), lineStart, endOf(lines) - lineStart, ISO_8859_1);
    }
    Optional<Byte> declared = CsvSeparator.declaredBy(line);
    isLinePending = declared.isEmpty() && !line.isBlank();
    Optional<Byte> known = declared.or(format::separator);
    if (known.isEmpty() && format.hasHeader()) {
      known = CsvSeparator.shownBy(line); // Every row is then checked against the header's width.
    }
    if (known.isEmpty()) {
      CsvSeparator.requireCommas(line, chunk.file());
    }
    return known.orElse((byte) ',');
  }

  private boolean nextRow() throws IOException {
    do {
      offset = nextOffset();
      if (offset >= end || !nextLine()) {
        return false;
      }
      parseRow();
    } while (row.isEmpty());
    return true;
  }

  private void parseRow() throws IOException {
    row.clear();
    CsvRow.Ending ending = row.append(lines.bytes(), lineStart, endOf(lines), false);
    while (ending == CsvRow.Ending.IN_QUOTES && row.length() <= format.maxRecordBytes()) {
      if (!nextLine()) {
        throw malformed("opens a quote that is never closed");
      }
      ending = row.append(lines.bytes(), lineStart, endOf(lines), true);
    }
    if (row.length() > format.maxRecordBytes()) {
      throw format.tooLarge(chunk.file(), offset);
    }
    if (ending == CsvRow.Ending.TEXT_AFTER_QUOTES) {
      throw malformed(
          "has text after a closing quote; check that each quote is closed, that one inside quotes is doubled, and spec.input.separator");
    }
  }

  private boolean nextLine() throws IOException {
    if (isLinePending) {
      isLinePending = false;
      return true;
    }
    lineOffset = nextOffset();
    try {
      if (!lines.next()) {
        return false;
      }
    } catch (LineScanner.TooLongException e) {
      throw format.tooLarge(chunk.file(), offset);
    }
    lineStart = lines.start();
    if (lineOffset == 0) {
      FileStart.check(lines, format, chunk.file());
      lineStart += FileStart.markLength(lines.bytes(), lineStart, lines.length());
    }
    return true;
  }

  private long nextOffset() {
    return isLinePending ? lineOffset : streamStart + lines.nextOffset();
  }

  private void requireCleanCut() throws IOException {
    long cut = end;
    if (chunk.canSplit() && offset > cut) {
      // A fault in the rows ahead may have misled the cut, and is then the better message.
      end = cut + CsvCut.WINDOW_BYTES;
      while (nextRow()) {
        row.clear();
      }
      throw new FatalException(
          "%s cannot be cut near byte %d, inside a very long quoted field; set spec.input.splitSize to more than the file's size."
              .formatted(chunk.file(), cut));
    }
  }

  private FatalException malformed(String fault) {
    return new FatalException("The row at " + place() + " of " + chunk.file() + " " + fault + ".");
  }
}
