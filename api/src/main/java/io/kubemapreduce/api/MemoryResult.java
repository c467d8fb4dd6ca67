package io.kubemapreduce.api;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a step wrote under a {@link JobDriver}, and the ways that a later one may read it. */
final class MemoryResult implements Output {
  private final String step;
  private final @Nullable PairCodecs<Object, Object> codecs;
  private final boolean isReadableAsLines;
  private final List<Map.Entry<Object, Object>> records = new ArrayList<>();

  @SuppressWarnings("unchecked") // The pipeline has tied the codecs to what is written.
  MemoryResult(String step, Pipeline<?, ?> pipeline) {
    this.step = step;
    codecs =
        (PairCodecs<Object, Object>)
            (pipeline.hasReducer()
                ? pipeline.resultCodecs().orElse(null)
                : new PairCodecs<>(pipeline.keyCodec(), pipeline.branches().get(0).valueCodec()));
    isReadableAsLines = pipeline.resultCodecs().isEmpty();
  }

  @Override
  public void write(Object key, Object value) {
    // An emitter's caller may reuse its objects.
    records.add(codecs == null ? Map.entry(key, value) : recode(key, value, codecs, codecs));
  }

  List<Map.Entry<Object, Object>> records() {
    return records;
  }

  List<Map.Entry<Object, Object>> readWith(PairCodecs<?, ?> wanted, String reader) {
    PairCodecs<Object, Object> written = codecs;
    if (written == null || !written.signature().equals(wanted.signature())) {
      throw misfit(reader, wanted.signature());
    }
    return records.stream()
        .map(pair -> recode(pair.getKey(), pair.getValue(), written, wanted))
        .toList();
  }

  List<Text> readLines(String reader) {
    if (!isReadableAsLines) {
      throw misfit(reader, "lines");
    }
    List<Text> lines = new ArrayList<>();
    for (Map.Entry<Object, Object> pair : records) {
      ByteSink fields = new ByteSink();
      writeFields(List.of(pair.getKey(), pair.getValue()), fields);
      Text line = Text.copyOf(fields.array(), 0, Math.max(fields.length() - 1, 0));
      if (line.split('\n').size() > 1) {
        throw new IllegalArgumentException(
            reader + " reads lines, but a record has a line break in it: " + line);
      }
      lines.add(line);
    }
    return lines;
  }

  private IllegalArgumentException misfit(String reader, String wanted) {
    return new IllegalArgumentException(
        "%s reads %s, but %s writes %s"
            .formatted(reader, wanted, step, codecs == null ? "lines" : codecs.signature()));
  }

  private static Map.Entry<Object, Object> recode(
      Object key, Object value, PairCodecs<Object, Object> from, PairCodecs<?, ?> to) {
    return Map.entry(
        Encoding.decode(to.keys(), Encoding.encode(from.keys(), key)),
        Encoding.decode(to.values(), Encoding.encode(from.values(), value)));
  }

  /** Writes the fields that {@link Output} describes, each with a tab after it. */
  private static void writeFields(@Nullable Object object, ByteSink out) {
    if (object instanceof Row row) {
      writeFields(row.fields(), out);
    } else if (object instanceof List<?> list) {
      list.forEach(item -> writeFields(item, out));
    } else if (object instanceof Record record) {
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        writeFields(valueOf(component.getAccessor(), record), out);
      }
    } else if (!(object instanceof Nothing)) {
      textOf(object).writeTo(out);
      out.writeByte('\t');
    }
  }

  private static Text textOf(@Nullable Object field) {
    if (field instanceof Text text) {
      return text;
    }
    if (field instanceof byte[] bytes) {
      return Text.copyOf(bytes);
    }
    return Text.of(
        field instanceof BigDecimal number ? number.toPlainString() : Objects.toString(field, ""));
  }

  private static @Nullable Object valueOf(Method accessor, Record record) {
    accessor.setAccessible(true);
    try {
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(accessor + " failed", e);
    }
  }
}
