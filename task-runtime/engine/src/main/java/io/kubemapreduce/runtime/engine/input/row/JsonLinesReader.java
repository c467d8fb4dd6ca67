package io.kubemapreduce.runtime.engine.input.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.runtime.engine.fields.JsonValues;
import io.kubemapreduce.runtime.engine.input.format.ChunkBytes;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.format.TextReader;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.file.BadRecordException;
import io.kubemapreduce.runtime.model.file.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads the object on each line, and passes over blank ones. All of a line is checked, but only the
 * wanted members are kept.
 */
public final class JsonLinesReader implements RowReader {
  private final Location file;
  private final TextReader lines;
  private final Predicate<String> isWanted;
  private Row row = new Row(List.of(), List.of());

  public JsonLinesReader(ChunkBytes chunk, InputFormat format, Columns wanted) throws IOException {
    file = chunk.file();
    lines = new TextReader(chunk, format);
    isWanted = wanted::wants;
  }

  @Override
  public boolean next() throws IOException {
    do {
      if (!lines.next()) {
        return false;
      }
    } while (isBlank());
    try {
      row = JsonValues.readObject(lines.bytes(), lines.start(), lines.length(), isWanted);
    } catch (JsonValues.MalformedException e) {
      throw bad(e);
    }
    return true;
  }

  @Override
  public Row row() {
    return row;
  }

  @Override
  public long key() {
    return lines.key();
  }

  @Override
  public String place() {
    return lines.place();
  }

  @Override
  public Optional<List<String>> schema() {
    return Optional.empty();
  }

  @Override
  public List<String> names() {
    try {
      return Columns.namesIn(JsonValues.readOutline(lines.bytes(), lines.start(), lines.length()));
    } catch (JsonValues.MalformedException e) {
      throw bad(e);
    }
  }

  @Override
  public void writeJson(ByteSink out) {
    lines.writeLine(out);
  }

  private BadRecordException bad(JsonValues.MalformedException fault) {
    return new BadRecordException(
        file,
        place(),
        Causes.describe(fault),
        new String(
            lines.bytes(),
            lines.start(),
            Math.min(lines.length(), BadRecordException.MAX_CONTENT_LENGTH + 1),
            UTF_8));
  }

  private boolean isBlank() {
    return (lines.length() == 0 || lines.bytes()[lines.start()] != '{')
        && !lines.value().words().iterator().hasNext();
  }
}
