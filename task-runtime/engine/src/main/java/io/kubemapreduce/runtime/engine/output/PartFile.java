package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.RecordWriter;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.storage.UploadStream;
import java.io.IOException;

/** One file of an attempt's output, as an upload that only the commit can complete. */
public final class PartFile {
  private final RecordWriter writer;
  private final UploadStream upload;
  private final ByteSink buffer;
  private final int bufferBytes;
  private final Counters counters;
  private final EngineCounter recordCounter;
  private final int headerBytes;
  private boolean isEmpty = true;

  /** Files whose {@code bufferBytes} are 0 may share a buffer, since they leave nothing in it. */
  PartFile(
      RecordWriter writer,
      UploadStream upload,
      ByteSink buffer,
      int bufferBytes,
      Counters counters,
      EngineCounter recordCounter)
      throws IOException {
    this.writer = writer;
    this.upload = upload;
    this.buffer = buffer;
    this.bufferBytes = bufferBytes;
    this.counters = counters;
    this.recordCounter = recordCounter;
    try {
      writer.begin(buffer);
    } catch (Exception e) {
      throw blame(e);
    }
    headerBytes = writer instanceof CsvWriter ? buffer.length() : 0;
    flush();
  }

  void write(Object key, Object value) throws IOException {
    try {
      writer.write(key, value, buffer);
    } catch (Exception e) {
      throw blame(e);
    }
    endRecord();
  }

  int headerBytes() {
    return headerBytes;
  }

  boolean isEmpty() {
    return isEmpty;
  }

  /** Writes a line as it is, whatever the format. */
  public void writeLine(byte[] bytes, int start, int length) throws IOException {
    if (length > bufferBytes) {
      flush();
      pass(bytes, start, length);
    } else {
      buffer.write(bytes, start, length);
    }
    buffer.writeByte('\n');
    endRecord();
  }

  FinishedUpload finish() throws IOException {
    try {
      writer.end(buffer);
    } catch (Exception e) {
      throw blame(e);
    }
    flush();

    return upload.finish();
  }

  private void endRecord() throws IOException {
    isEmpty = false;
    counters.add(recordCounter, 1);
    if (buffer.length() >= bufferBytes) {
      flush();
    }
  }

  private void flush() throws IOException {
    pass(buffer.array(), 0, buffer.length());
    buffer.clear();
  }

  /** Goes in steps, since a channel copies all that it is given at once to native memory. */
  private void pass(byte[] bytes, int start, int length) throws IOException {
    for (int done = 0; done < length; done += Bytes.LARGE_RECORD_BYTES) {
      upload.write(bytes, start + done, Math.min(Bytes.LARGE_RECORD_BYTES, length - done));
    }
  }

  /** A writer has only memory to write to, so no failure of its own is the infrastructure's. */
  private static RuntimeException blame(Exception failure) {
    return failure instanceof FatalException fatal
        ? fatal
        : new ProgramException("the writer threw " + failure, failure);
  }
}
