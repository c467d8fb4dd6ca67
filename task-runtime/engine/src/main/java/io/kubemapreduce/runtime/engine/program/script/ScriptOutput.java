package io.kubemapreduce.runtime.engine.program.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.Escapes;
import io.kubemapreduce.runtime.engine.output.OutputFormat;
import io.kubemapreduce.runtime.engine.output.RecordOutput;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.model.plan.OutputOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a script step's last lines to later steps, and to their files in the output's format. */
final class ScriptOutput implements LineSink {
  private final AttemptContext context;
  private final @Nullable RecordOutput main;
  private final boolean namesOutputs;
  private final boolean isText;
  private final boolean printsJson;
  private final boolean hasColumns;
  private final OutputOptions options;
  private final int keyFields;

  ScriptOutput(AttemptContext context, Code.Script script) {
    this.context = context;
    main = context.mainOutput();
    namesOutputs = script.namedOutputs();
    options = context.settings().output();
    isText = OutputFormat.isText(options);
    printsJson = script.printsJson();
    hasColumns = OutputFormat.hasColumns(options);
    keyFields = Math.max(1, script.keyFields() - (namesOutputs ? 1 : 0));
  }

  @Override
  public void accept(byte[] bytes, int start, int length) throws IOException {
    write(bytes, start, start + length, null);
  }

  /** Takes a key, which it may change, and its aggregate. */
  void accept(ByteSink key, BigDecimal answer) throws IOException {
    key.writeByte('\t');
    Decimals.print(answer, key);
    write(key.array(), 0, key.length(), answer);
  }

  private void write(byte[] bytes, int start, int end, @Nullable BigDecimal lastField)
      throws IOException {
    if (context.result().wantsLines()) {
      context.result().addLine(bytes, start, end - start);
    }
    if (main == null) {
      context.counters().add(context.outputCounter(), 1);
      return;
    }
    RecordOutput file = main;
    int from = start;
    if (namesOutputs) {
      int tab = Bytes.indexOf(bytes, start, end, (byte) '\t');
      if (tab < 0) {
        throw new ProgramException(
            "streaming.namedOutputs needs a folder and a tab at the start of each line, but got \""
                + new String(bytes, start, Math.min(100, end - start), UTF_8)
                + "\"");
      }
      file = context.output().named(new String(bytes, start, tab - start, UTF_8));
      from = tab + 1;
    }
    // Python's csv module, for one, ends lines with CRLF. That CR is no part of the last field.
    int length = (end > from && bytes[end - 1] == '\r' ? end - 1 : end) - from;
    if (printsJson) {
      file.writeJson(bytes, from, length);
    } else if (hasColumns) {
      writeColumns(Text.copyOf(bytes, from, length), file);
    } else if (isText) {
      file.writeLine(bytes, from, end - from);
    } else {
      writeFields(Text.copyOf(bytes, from, length), lastField, file);
    }
  }

  /** Text keeps its escapes, but a folder's name is no part of the text. */
  private void writeColumns(Text line, RecordOutput file) throws IOException {
    List<Text> fields = new ArrayList<>(line.split('\t'));
    for (int i = 0; i < Math.min(fields.size(), options.columns().size()); i++) {
      if (!isText || options.partitionBy().contains(options.columns().get(i).name())) {
        fields.set(i, restore(fields.get(i)));
      }
    }
    file.writeFields(fields);
  }

  private void writeFields(Text line, @Nullable BigDecimal lastField, RecordOutput file)
      throws IOException {
    List<Object> fields = new ArrayList<>();
    line.split('\t').forEach(field -> fields.add(restore(field)));
    if (lastField != null) {
      fields.set(fields.size() - 1, lastField);
    }
    int cut = Math.min(keyFields, fields.size());
    file.write(oneOrMany(fields.subList(0, cut)), oneOrMany(fields.subList(cut, fields.size())));
  }

  private Text restore(Text field) {
    OutputOptions.Escaped escaped = options.escaped();
    Text restored = escaped == OutputOptions.Escaped.NONE ? field : Escapes.unescape(field);
    if (escaped == OutputOptions.Escaped.SOME && !restored.equals(field)) {
      throw new FatalException(
          "The backslash in \"%s\" may be an escape of one input or plain text of another. Have the text inputs escaped too, by giving them delimiter: \"\\n\", or write the output as text."
              .formatted(Ascii.truncate(field.toString(), 100, "...")));
    }
    return restored;
  }

  private static Object oneOrMany(List<Object> fields) {
    return switch (fields.size()) {
      case 0 -> Nothing.NOTHING;
      case 1 -> fields.get(0);
      default -> fields;
    };
  }
}
