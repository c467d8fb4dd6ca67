package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.RecordWriter;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.Fields;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Fields as RFC 4180 has them, but with LF after each row.
 *
 * @param forSpreadsheet the file says that it is UTF-8, and no text can be taken for a formula
 */
record CsvWriter(boolean forSpreadsheet) implements RecordWriter {
  private static final String NEEDS_QUOTES = ",\"\r\n;\t|";
  private static final String STARTS_FORMULA = "=+-@\t\r";
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  @Override
  public void begin(ByteSink out) {
    if (forSpreadsheet) {
      Text.of("\uFEFF").writeTo(out);
    }
  }

  @Override
  public void write(Object key, Object value, ByteSink out) {
    List<Text> fields = Fields.of(key, value).stream().map(Fields::text).toList();
    // Without quotes, a row of blank fields would be skipped as an empty one.
    boolean isBlank = fields.stream().noneMatch(field -> field.words().iterator().hasNext());
    for (int i = 0; i < fields.size(); i++) {
      if (i > 0) {
        out.writeByte(',');
      }
      writeField(fields.get(i), isBlank, out);
    }
    out.writeByte('\n');
  }

  private void writeField(Text field, boolean alwaysQuotes, ByteSink out) {
    boolean quotes =
        alwaysQuotes
            || IntStream.range(0, field.length())
                .anyMatch(i -> NEEDS_QUOTES.indexOf(field.byteAt(i)) >= 0);
    if (quotes) {
      out.writeByte('"');
    }
    if (forSpreadsheet && looksLikeFormula(field)) {
      out.writeByte('\'');
    }
    for (int i = 0; i < field.length(); i++) {
      if (field.byteAt(i) == '"') {
        out.writeByte('"');
      }
      out.writeByte(field.byteAt(i));
    }
    if (quotes) {
      out.writeByte('"');
    }
  }

  private static boolean looksLikeFormula(Text field) {
    return !field.isEmpty()
        && STARTS_FORMULA.indexOf(field.byteAt(0)) >= 0
        && !NUMBER.matcher(field.toString()).matches();
  }
}
