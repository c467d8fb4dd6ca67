package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.RecordWriter;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.Fields;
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
}
