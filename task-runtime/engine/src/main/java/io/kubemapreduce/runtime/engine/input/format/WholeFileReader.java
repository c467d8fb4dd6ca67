package io.kubemapreduce.runtime.engine.input.format;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.Escapes;
import io.kubemapreduce.runtime.model.file.BadRecordException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a file as one record, with every byte as it is. */
public final class WholeFileReader implements ChunkReader {
  private final String file;
  private final byte[] content;
  private final @Nullable BadRecordException tooLarge;
  private boolean isTaken;

  public WholeFileReader(ChunkBytes chunk, InputFormat format) throws IOException {
    file = chunk.file().toString();
    content = chunk.from(0).readNBytes(format.maxRecordBytes() + 1);
    tooLarge = content.length > format.maxRecordBytes() ? format.tooLarge(chunk.file(), 0) : null;
  }

  @Override
  public boolean next() {
    boolean isFirst = !isTaken;
    isTaken = true;
    if (isFirst && tooLarge != null) {
      throw tooLarge;
    }
    return isFirst;
  }

  @Override
  public Object key() {
    return file;
  }

  @Override
  public Object value() {
    return Text.copyOf(content);
  }

  @Override
  public void writeLine(ByteSink out) {
    Escapes.writeFields(List.of(file), out);
    out.writeByte('\t');
    Escapes.write(content, 0, content.length, out);
  }

  @Override
  public String place() {
    return "byte 0";
  }
}
