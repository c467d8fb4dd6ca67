package io.kubemapreduce.runtime.engine.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Cuts what a script prints into lines. The last need not have a line feed.
 *
 * <p>A long line waits on disk until its end has come. So it takes no more memory than its length,
 * and one that never ends takes none.
 */
final class OutputLines {
  private static final int CHUNK_BYTES = 64 << 10;

  /** On its way to the output a line is copied, so a longer one could not pass. */
  private static final long MAX_LINE_BYTES =
      Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 3);

  private final String commandName;
  private final AttemptContext context;
  private final LineSink sink;

  /** The line that has begun is what the file holds, and then this. */
  private final ByteSink held = new ByteSink();

  private final Path file;
  private long fileBytes;

  OutputLines(String commandName, AttemptContext context, LineSink sink) {
    this.commandName = commandName;
    this.context = context;
    this.sink = sink;
    file = context.space().scratch().newPath("line");
  }

  void readAll(InputStream output) throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    for (int count; (count = output.read(chunk)) >= 0; ) {
      context.counters().noteProgress();
      accept(chunk, count);
    }
  }

  /**
   * Passes on a last line that has no line feed. A script that was killed may have cut it short.
   */
  void finish() throws IOException {
    if (hasBegun()) {
      endLine();
    }
  }

  private void accept(byte[] chunk, int count) throws IOException {
    int start = 0;
    for (int end; (end = Bytes.indexOf(chunk, start, count, (byte) '\n')) >= 0; start = end + 1) {
      if (start == 0 && hasBegun()) {
        hold(chunk, 0, end);
        endLine();
      } else {
        sink.accept(chunk, start, end - start);
      }
    }
    hold(chunk, start, count - start);
  }

  private boolean hasBegun() {
    return fileBytes + held.length() > 0;
  }

  private void hold(byte[] chunk, int start, int length) throws IOException {
    if (fileBytes + held.length() + length > MAX_LINE_BYTES) {
      throw new ProgramException(
          "the %s printed a line longer than %d MiB, which is the limit with this heap; check that it ends its lines with a line feed"
              .formatted(commandName, MAX_LINE_BYTES >> 20));
    }
    if (held.length() + length > Bytes.LARGE_RECORD_BYTES) {
      moveToFile();
    }
    held.write(chunk, start, length);
  }

  private void moveToFile() throws IOException {
    try (OutputStream out =
        Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      out.write(held.array(), 0, held.length());
    }
    fileBytes += held.length();
    held.clear();
  }

  private void endLine() throws IOException {
    if (fileBytes == 0) {
      sink.accept(held.array(), 0, held.length());
      held.clear();
      return;
    }
    moveToFile();
    byte[] line = Files.readAllBytes(file);
    Files.delete(file);
    fileBytes = 0;
    sink.accept(line, 0, line.length);
  }
}
