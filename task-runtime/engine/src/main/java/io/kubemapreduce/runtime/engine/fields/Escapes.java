package io.kubemapreduce.runtime.engine.fields;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a record on one line: a tab, LF, CR and backslash become {@code \t \n \r \\}. */
public final class Escapes {
  private static final String RAW = "\t\n\r\\";
  private static final String LETTERS = "tnr\\";

  private static final int MAX_LONG_LENGTH = 20;

  private Escapes() {}

  /** Appends fields with a tab between them. */
  public static void writeFields(List<?> fields, ByteSink out) {
    for (int i = 0; i < fields.size(); i++) {
      if (i > 0) {
        out.writeByte('\t');
      }
      byte[] field = Fields.text(fields.get(i)).toByteArray();
      write(field, 0, field.length, out);
    }
  }

  /** Does the same for the values of a row. */
  public static void writeValues(List<? extends @Nullable Object> values, ByteSink out) {
    for (int i = 0; i < values.size(); i++) {
      if (i > 0) {
        out.writeByte('\t');
      }
      if (values.get(i) instanceof Long number) {
        byte[] digits = new byte[MAX_LONG_LENGTH];
        out.write(digits, 0, NumberOutput.outputLong(number, digits, 0));
        continue;
      }
      Text field = FieldText.of(values.get(i));
      if (mayNeedEscapes(field)) {
        write(field.toByteArray(), 0, field.length(), out);
      } else {
        field.writeTo(out);
      }
    }
  }

  /** Appends one field. */
  public static void write(byte[] bytes, int start, int end, ByteSink out) {
    write(bytes, start, end, true, out);
  }

  /** Appends text whose tabs separate fields already. */
  public static void writeKeepingTabs(byte[] bytes, int start, int end, ByteSink out) {
    write(bytes, start, end, false, out);
  }

  /** Undoes the escapes. Any other backslash stays. */
  public static Text unescape(Text field) {
    ByteSink raw = new ByteSink();
    for (int i = 0; i < field.length(); i++) {
      int escape =
          field.byteAt(i) == '\\' && i + 1 < field.length()
              ? LETTERS.indexOf(field.byteAt(i + 1))
              : -1;
      raw.writeByte(escape < 0 ? field.byteAt(i) : RAW.charAt(escape));
      i += escape < 0 ? 0 : 1;
    }
    return Text.copyOf(raw.array(), 0, raw.length());
  }

  private static void write(byte[] bytes, int start, int end, boolean escapesTabs, ByteSink out) {
    out.reserve(end - start);
    int unwritten = start;
    for (int i = start; i < end; i++) {
      byte value = bytes[i];
      int escape = value > '\r' && value != '\\' ? -1 : RAW.indexOf(value);
      if (escape >= 0 && (escapesTabs || value != '\t')) {
        out.write(bytes, unwritten, i - unwritten);
        out.writeByte('\\');
        out.writeByte(LETTERS.charAt(escape));
        unwritten = i + 1;
      }
    }
    out.write(bytes, unwritten, end - unwritten);
  }

  private static boolean mayNeedEscapes(Text field) {
    for (int i = 0; i < field.length(); i++) {
      int next = field.byteAt(i) & 0xFF;
      if (next <= '\r' || next == '\\') {
        return true;
      }
    }
    return false;
  }
}
