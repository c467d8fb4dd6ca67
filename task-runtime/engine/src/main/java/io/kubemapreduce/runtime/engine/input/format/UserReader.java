package io.kubemapreduce.runtime.engine.input.format;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.RecordReader;
import io.kubemapreduce.runtime.engine.fields.Escapes;
import io.kubemapreduce.runtime.engine.fields.Fields;
import io.kubemapreduce.runtime.engine.input.stream.WatchedStream;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Runs a user's {@link RecordReader} over a file. */
public final class UserReader implements ChunkReader {
  private final ChunkBytes chunk;
  private final RecordReader<?> reader;
  private final WatchedStream stored;
  private final InputStream buffered;
  private long number = -1;
  private @Nullable Object record;

  public UserReader(ChunkBytes chunk, RecordReader<?> reader) throws IOException {
    this.chunk = chunk;
    this.reader = reader;
    stored = new WatchedStream(chunk.from(0));
    buffered = new BufferedInputStream(stored);
  }

  @Override
  public boolean next() throws IOException {
    number++;
    try {
      record = stored.position() > chunk.end() ? null : reader.read(buffered);
    } catch (Exception | LinkageError e) {
      stored.rethrowFailure();
      throw new ProgramException(
          "the reader threw " + e + ", at " + place() + " of " + chunk.file(), e);
    }
    stored.rethrowFailure();
    return record != null;
  }

  @Override
  public Object key() {
    return number;
  }

  @Override
  public Object value() {
    return requireNonNull(record);
  }

  @Override
  public void writeLine(ByteSink out) {
    Escapes.writeFields(Fields.of(value()), out);
  }

  @Override
  public String place() {
    return "record " + number;
  }
}
