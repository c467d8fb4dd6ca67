package io.kubemapreduce.runtime.output;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.storage.FinishedUpload;
import io.kubemapreduce.runtime.storage.Upload;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.Scratch;
import io.kubemapreduce.runtime.task.Tally;
import io.kubemapreduce.runtime.task.TaskId;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** The output of one attempt: its part file, as an upload that only the commit can complete. */
public final class TaskOutput implements Closeable {
  private static final int BUFFER_BYTES = 256 << 10;

  private final Counters counters;
  private final Tally recordTally;
  private final UploadStream stream;
  private final ByteSink buffer = new ByteSink();

  public TaskOutput(
      OutputFolder folder, TaskId task, UploadRegistry registry, Scratch scratch, Counters counters)
      throws IOException {
    this.counters = counters;
    recordTally = task.isMap() ? Tally.MAP_OUTPUT_RECORDS : Tally.REDUCE_OUTPUT_RECORDS;
    Upload upload = folder.begin(task.partName());
    try {
      registry.register(upload);
    } catch (IOException e) {
      Thread.interrupted(); // The attempt is over either way, and the abort must get through.
      folder.store().abort(upload);
      throw e;
    }
    stream = folder.store().write(upload, scratch);
  }

  /** Writes what a Java job gave. */
  public void write(Object key, Object value) throws IOException {
    append(key);
    if (!(value instanceof Nothing)) {
      buffer.writeByte('\t');
      append(value);
    }
    endRecord();
  }

  /** Writes a line that a script printed. */
  public void writeLine(byte[] bytes, int start, int length) throws IOException {
    buffer.write(bytes, start, length);
    endRecord();
  }

  public List<FinishedUpload> finish() throws IOException {
    flush();
    return List.of(stream.finish());
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  private void append(Object field) {
    if (field instanceof byte[] bytes) {
      buffer.write(bytes, 0, bytes.length);
    } else {
      (field instanceof Text text ? text : Text.of(field.toString())).writeTo(buffer);
    }
  }

  private void endRecord() throws IOException {
    buffer.writeByte('\n');
    counters.add(recordTally, 1);
    if (buffer.length() >= BUFFER_BYTES) {
      flush();
    }
  }

  private void flush() throws IOException {
    stream.write(buffer.array(), 0, buffer.length());
    counters.add(Tally.BYTES_WRITTEN, buffer.length());
    buffer.clear();
  }
}
