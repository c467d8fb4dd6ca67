package io.kubemapreduce.runtime.input;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.fields.Escapes;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Gives a file as one record, with every byte as it is. */
final class WholeFileReader implements ChunkReader {
  private final String file;
  private final Text content;
  private boolean isTaken;

  WholeFileReader(ChunkBytes chunk, InputFormat format) throws IOException {
    file = chunk.file().toString();
    try (InputStream in = chunk.open(0)) {
      byte[] bytes = in.readNBytes(format.maxRecordBytes() + 1);
      if (bytes.length > format.maxRecordBytes()) {
        throw format.tooLarge(chunk.file(), 0);
      }
      content = Text.copyOf(bytes);
    }
  }

  @Override
  public boolean next() {
    boolean isFirst = !isTaken;
    isTaken = true;
    return isFirst;
  }

  @Override
  public Object key() {
    return file;
  }

  @Override
  public Object value() {
    return content;
  }

  @Override
  public void writeLine(ByteSink out) {
    Escapes.writeFields(List.of(file, content), out);
  }

  @Override
  public String place() {
    return "byte 0";
  }

  @Override
  public void close() {}
}
