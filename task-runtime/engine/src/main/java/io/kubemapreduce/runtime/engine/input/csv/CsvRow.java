package io.kubemapreduce.runtime.engine.input.csv;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.Escapes;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import java.util.Arrays;
import java.util.List;

/**
 * Parses a row of CSV, a line at a time. The grammar is that of RFC 4180, except that a quote
 * inside a field that does not start with one is plain text.
 */
final class CsvRow {
  /** How a line leaves its row. */
  enum Ending {
    COMPLETE,
    IN_QUOTES,
    TEXT_AFTER_QUOTES
  }

  private static final byte QUOTE = '"';

  private final byte separator;
  private final ByteSink content = new ByteSink();
  private int[] fieldEnds = new int[16];
  private int fieldCount;
  private boolean hasQuotes;

  CsvRow(byte separator) {
    this.separator = separator;
  }

  void clear() {
    content.clear();
    fieldCount = 0;
    hasQuotes = false;
  }

  /** Parses a line without its ending. It may go on with a quoted field of the line before. */
  Ending append(byte[] bytes, int start, int end, boolean isInQuotes) {
    int next = start;
    for (boolean goesOn = isInQuotes; ; goesOn = false, next++) {
      if (goesOn || (next < end && bytes[next] == QUOTE)) {
        next = appendQuoted(bytes, goesOn ? next : next + 1, end);
        if (next < 0) {
          return Ending.IN_QUOTES;
        }
        if (next < end && bytes[next] != separator) {
          return Ending.TEXT_AFTER_QUOTES;
        }
      } else {
        next = appendPlain(bytes, next, end);
      }
      endField();
      if (next == end) {
        return Ending.COMPLETE;
      }
    }
  }

  /** Adds the end of a line that left a quoted field open. */
  void appendLineEnding(byte[] bytes, int start, int end) {
    content.write(bytes, start, end - start);
  }

  /** Whether only its first field has anything in it. */
  boolean hasOneCell() {
    return fieldEnds[0] == content.length();
  }

  /** Whether it is a blank line, or only separators, as a spreadsheet saves an empty row. */
  boolean isEmpty() {
    for (int i = 0; i < content.length(); i++) {
      if (content.array()[i] != ' ' && content.array()[i] != '\t') {
        return false;
      }
    }
    return !hasQuotes;
  }

  int fieldCount() {
    return fieldCount;
  }

  /** Returns its size, without quotes. */
  int length() {
    return content.length() + Math.max(0, fieldCount - 1);
  }

  List<Text> fields() {
    Text all = Text.copyOf(content.array(), 0, content.length());
    Text[] fields = new Text[fieldCount];
    Arrays.setAll(fields, i -> all.slice(fieldStart(i), fieldEnds[i]));
    return List.of(fields);
  }

  boolean isEmpty(int field) {
    return fieldStart(field) == fieldEnds[field];
  }

  /** Appends a field as a script gets it. */
  void writeField(int field, ByteSink out) {
    Escapes.write(content.array(), fieldStart(field), fieldEnds[field], out);
  }

  private int fieldStart(int field) {
    return field == 0 ? 0 : fieldEnds[field - 1];
  }

  /** Returns the index after the closing quote, or -1 if the line has none. */
  private int appendQuoted(byte[] bytes, int start, int end) {
    hasQuotes = true;
    int next = start;
    while (true) {
      int quote = Bytes.indexOf(bytes, next, end, QUOTE);
      content.write(bytes, next, (quote < 0 ? end : quote) - next);
      if (quote < 0) {
        return -1;
      }
      if (quote + 1 == end || bytes[quote + 1] != QUOTE) {
        return quote + 1;
      }
      content.writeByte(QUOTE);
      next = quote + 2;
    }
  }

  private int appendPlain(byte[] bytes, int start, int end) {
    int found = Bytes.indexOf(bytes, start, end, separator);
    int fieldEnd = found < 0 ? end : found;
    content.write(bytes, start, fieldEnd - start);
    return fieldEnd;
  }

  private void endField() {
    if (fieldCount == fieldEnds.length) {
      fieldEnds = Arrays.copyOf(fieldEnds, fieldCount * 2);
    }
    fieldEnds[fieldCount++] = content.length();
  }
}
