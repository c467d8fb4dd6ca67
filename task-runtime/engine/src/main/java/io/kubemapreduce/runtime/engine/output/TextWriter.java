package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.RecordWriter;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.FieldText;
import io.kubemapreduce.runtime.engine.fields.Fields;
import io.kubemapreduce.runtime.engine.output.column.ColumnValues;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.List;

/** Fields as they are, with a tab between them. */
public final class TextWriter implements RecordWriter {
  @Override
  public void write(Object key, Object value, ByteSink out) {
    if (key instanceof Text text && value instanceof Nothing) {
      text.writeTo(out);
    } else if (Fields.isCompound(key) || Fields.isCompound(value)) {
      List<Object> fields = Fields.of(key, value);
      for (int i = 0; i < fields.size(); i++) {
        if (i > 0) {
          out.writeByte('\t');
        }
        Fields.text(fields.get(i)).writeTo(out);
      }
    } else {
      Fields.text(key).writeTo(out);
      out.writeByte('\t');
      Fields.text(value).writeTo(out);
    }
    out.writeByte('\n');
  }

  /** Writes a {@link Row}, whose fields must stay in their columns. */
  static void writeColumns(Object key, Object nothing, ByteSink out) {
    Row row = (Row) key;
    for (int i = 0; i < row.values().size(); i++) {
      if (i > 0) {
        out.writeByte('\t');
      }
      Text field = FieldText.of(row.values().get(i));
      for (int at = 0; at < field.length(); at++) {
        if (field.byteAt(at) == '\t' || field.byteAt(at) == '\n') {
          throw new FatalException(
              "The output's column %s cannot hold %s as text, since it has a tab or a line break; choose another output format."
                  .formatted(row.header().get(i), ColumnValues.quote(field)));
        }
      }
      field.writeTo(out);
    }
    out.writeByte('\n');
  }
}
