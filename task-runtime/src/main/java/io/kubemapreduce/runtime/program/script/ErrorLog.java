package io.kubemapreduce.runtime.program.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.task.Counters;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;

/** Passes a script's standard error on to ours, and keeps its last lines to explain a failure. */
final class ErrorLog {
  private static final int KEPT_LINES = 5;
  private static final int KEPT_CHARACTERS = 200;

  /** A longer line is passed on in pieces. */
  private static final int MAX_LINE_BYTES = 4096;

  private final Counters counters;
  private final Deque<String> lastLines = new ArrayDeque<>();

  ErrorLog(Counters counters) {
    this.counters = counters;
  }

  boolean drain(InputStream stderr) throws IOException {
    byte[] chunk = new byte[MAX_LINE_BYTES];
    ByteSink line = new ByteSink();
    for (int count; (count = stderr.read(chunk)) >= 0; ) {
      counters.showLife();
      for (int i = 0; i < count; i++) {
        line.writeByte(chunk[i]);
        if (chunk[i] == '\n' || line.length() == MAX_LINE_BYTES) {
          accept(line);
        }
      }
    }
    accept(line);
    return true;
  }

  String lastLines() {
    return String.join(" | ", lastLines);
  }

  private void accept(ByteSink line) {
    System.err.write(line.array(), 0, line.length());
    String text = new String(line.array(), 0, line.length(), UTF_8).strip();
    line.clear();
    if (!text.isEmpty()) {
      lastLines.addLast(Ascii.truncate(text, KEPT_CHARACTERS, "..."));
    }
    if (lastLines.size() > KEPT_LINES) {
      lastLines.removeFirst();
    }
  }
}
