package io.kubemapreduce.runtime.engine.input.csv;

import io.kubemapreduce.runtime.engine.input.format.ChunkBytes;
import io.kubemapreduce.runtime.engine.input.format.LineScanner;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

/**
 * Finds where to cut a CSV file near an offset, without reading it from the start.
 *
 * <p>The next line either starts a row or is inside quotes, so the lines are parsed both ways. If
 * one way breaks the grammar, the other is right. If the two come to agree, any row's start from
 * there is safe. A long stretch that settles nothing, as in a file with no quotes, is taken to be
 * outside quotes. The chunk before the cut knows the truth when it gets there, and checks.
 */
public final class CsvCut {
  public static final int WINDOW_BYTES = 1 << 20;

  /** Stands for the end of the file. */
  static final long NONE = Long.MAX_VALUE;

  private final CsvRow row;
  private final LineScanner lines;
  private final long streamStart;

  /** One way to read the lines. */
  private final class Reading {
    CsvRow.Ending ending;
    long firstRowStart = NONE;

    Reading(CsvRow.Ending ending) {
      this.ending = ending;
      noteRowStart();
    }

    void parseLine() {
      row.clear();
      ending =
          row.append(
              lines.bytes(),
              lines.start(),
              CsvScanner.endOf(lines),
              ending == CsvRow.Ending.IN_QUOTES);
      noteRowStart();
    }

    boolean isBroken() {
      return ending == CsvRow.Ending.TEXT_AFTER_QUOTES;
    }

    /** Returns the start of its first row, for which it may have to read on. */
    long cut() throws IOException {
      while (firstRowStart == NONE && !isBroken() && lines.next()) {
        parseLine();
      }
      return firstRowStart;
    }

    private void noteRowStart() {
      if (ending == CsvRow.Ending.COMPLETE) {
        firstRowStart = Math.min(firstRowStart, position());
      }
    }
  }

  private CsvCut(LineScanner lines, long streamStart, byte separator) {
    this.streamStart = streamStart;
    row = new CsvRow(separator);
    this.lines = lines;
  }

  /**
   * Returns the start of a row at or after an offset. A later offset never gives an earlier one.
   */
  static long near(
      long offset, ChunkBytes chunk, byte separator, Function<InputStream, LineScanner> scanner)
      throws IOException {
    try (InputStream in = chunk.peek(offset - 1)) {
      return new CsvCut(scanner.apply(in), offset - 1, separator).find();
    } catch (LineScanner.TooLongException e) {
      return NONE; // The chunk before reads on, and reports the line with its offset.
    }
  }

  private long find() throws IOException {
    if (!lines.next()) {
      return NONE;
    }
    Reading outside = new Reading(CsvRow.Ending.COMPLETE);
    Reading inside = new Reading(CsvRow.Ending.IN_QUOTES);
    while (position() - outside.firstRowStart < WINDOW_BYTES) {
      if (!lines.next()) {
        return (outside.ending == CsvRow.Ending.COMPLETE ? outside : inside).firstRowStart;
      }
      outside.parseLine();
      inside.parseLine();
      if (inside.isBroken()) {
        return outside.firstRowStart;
      }
      if (outside.isBroken()) {
        return inside.cut();
      }
      if (outside.ending == inside.ending) {
        return new Reading(outside.ending).cut();
      }
    }
    return outside.firstRowStart;
  }

  private long position() {
    return streamStart + lines.nextOffset();
  }
}
