package io.kubemapreduce.runtime.engine.fields;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a record on one line: a tab, LF, CR and backslash become {@code \t \n \r \\}. */
public final class Escapes {
  private static final String RAW = "\t\n\r\\";
  private static final String LETTERS = "tnr\\";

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
      int start = out.length();
      FieldText.of(values.get(i)).writeTo(out);
      if (needsEscapes(out.array(), start, out.length())) {
        byte[] field = Arrays.copyOfRange(out.array(), start, out.length());
        out.truncate(start);
        write(field, 0, field.length, out);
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

  private static boolean needsEscapes(byte[] bytes, int start, int end) {
    return Bytes.indexOfAtMost(bytes, start, end, (byte) '\r') >= 0
        || Bytes.indexOf(bytes, start, end, (byte) '\\') >= 0;
  }
}
