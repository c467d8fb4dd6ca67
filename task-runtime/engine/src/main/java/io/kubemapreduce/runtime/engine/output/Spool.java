package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the bytes of many files until each is finished. They share one allowance of memory, and
 * wait on the disk beyond it. So only the file that is being finished has an encoder and a
 * descriptor.
 */
final class Spool {
  private static final int MEMORY_BYTES = 8 << 20;
  private static final int COPY_BYTES = 64 << 10;

  private final Scratch scratch;
  private final Counters counters;
  private final List<Waiting> inMemory = new ArrayList<>();
  private long heldBytes;

  Spool(Scratch scratch, Counters counters) {
    this.scratch = scratch;
    this.counters = counters;
  }

  /** Returns a stream that opens the real one only when it is finished. */
  UploadStream defer(Operation<UploadStream> open) {
    return new Waiting(open);
  }

  private final class Waiting extends UploadStream {
    private final Operation<UploadStream> open;
    private @Nullable Path file;
    private @Nullable ByteSink held;

    Waiting(Operation<UploadStream> open) {
      this.open = open;
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      if (held == null) {
        held = new ByteSink();
        inMemory.add(this);
      }
      held.write(bytes, start, length);
      heldBytes += length;
      if (heldBytes > MEMORY_BYTES) {
        for (Waiting waiting : inMemory) {
          waiting.spill();
        }
        inMemory.clear();
        heldBytes = 0;
      }
    }

    @Override
    public FinishedUpload finish() throws IOException {
      try (UploadStream upload = open.run()) {
        if (file != null) {
          try (InputStream in = Files.newInputStream(file)) {
            copy(in, upload);
          }
          Files.delete(file);
        }
        if (held != null) {
          copy(new ByteArrayInputStream(held.array(), 0, held.length()), upload);
          held = null;
        }
        return upload.finish();
      }
    }

    private void spill() throws IOException {
      if (held == null) {
        return;
      }
      if (file == null) {
        file = scratch.newPath("spool");
      }
      try (OutputStream out =
          Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        out.write(held.array(), 0, held.length());
      }
      held = null;
    }

    private void copy(InputStream in, OutputStream out) throws IOException {
      byte[] buffer = new byte[COPY_BYTES];
      for (int count; (count = in.read(buffer)) > 0; ) {
        out.write(buffer, 0, count);
        counters.noteProgress();
      }
    }
  }
}
