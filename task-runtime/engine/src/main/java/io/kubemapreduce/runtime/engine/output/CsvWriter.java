package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.RecordWriter;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.Fields;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Fields as RFC 4180 has them, but with LF after each row.
 *
 * @param header the first row, unless it is empty
 * @param forSpreadsheet the file says that it is UTF-8, and no text can be taken for a formula
 */
record CsvWriter(List<String> header, boolean forSpreadsheet) implements RecordWriter {
  private static final String STARTS_FORMULA = "=+-@\t\r";
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  @Override
  public void begin(ByteSink out) {
    if (forSpreadsheet) {
      Text.of("\uFEFF").writeTo(out);
    }
    if (!header.isEmpty()) {
      write(header, Nothing.NOTHING, out);
    }
  }

  @Override
  public void write(Object key, Object value, ByteSink out) {
    List<Object> fields = Fields.of(key, value);
    fields.replaceAll(Fields::text);
    // Without quotes, a row of blank fields would be skipped as an empty one.
    boolean isBlank = true;
    for (int i = 0; isBlank && i < fields.size(); i++) {
      isBlank = !((Text) fields.get(i)).words().iterator().hasNext();
    }
    for (int i = 0; i < fields.size(); i++) {
      if (i > 0) {
        out.writeByte(',');
      }
      writeField((Text) fields.get(i), isBlank, out);
    }
    out.writeByte('\n');
  }

  private void writeField(Text field, boolean alwaysQuotes, ByteSink out) {
    boolean quotes = alwaysQuotes || needsQuotes(field);
    if (quotes) {
      out.writeByte('"');
    }
    if (forSpreadsheet && looksLikeFormula(field)) {
      out.writeByte('\'');
    }
    if (!quotes) {
      field.writeTo(out);
      return;
    }
    for (int i = 0; i < field.length(); i++) {
      if (field.byteAt(i) == '"') {
        out.writeByte('"');
      }
      out.writeByte(field.byteAt(i));
    }
    out.writeByte('"');
  }

  private static boolean needsQuotes(Text field) {
    for (int i = 0; i < field.length(); i++) {
      switch (field.byteAt(i)) {
        case ',', '"', '\r', '\n', ';', '\t', '|' -> {
          return true;
        }
        default -> {}
      }
    }
    return false;
  }

  private static boolean looksLikeFormula(Text field) {
    return !field.isEmpty()
        && STARTS_FORMULA.indexOf(field.byteAt(0)) >= 0
        && !NUMBER.matcher(field.toString()).matches();
  }
}
