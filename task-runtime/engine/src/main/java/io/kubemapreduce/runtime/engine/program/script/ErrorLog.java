package io.kubemapreduce.runtime.engine.program.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.collect.EvictingQueue;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A script's standard error. Counters and status in Hadoop's syntax are taken out. The rest passes
 * on to ours, and its last lines are kept to explain a failure.
 */
final class ErrorLog {
  private static final String COUNTER = "reporter:counter:";
  private static final Pattern INCREMENT = Pattern.compile("([^,]+),([^,]+),\\s*([-+]?\\d+)");
  private static final String STATUS = "reporter:status:";
  private static final int KEPT_LINES = 5;
  private static final int KEPT_CHARACTERS = 200;

  /** A longer line is passed on in pieces. */
  private static final int MAX_LINE_BYTES = 4096;

  private final Counters counters;
  private final Queue<String> lastLines = EvictingQueue.create(KEPT_LINES);

  ErrorLog(Counters counters) {
    this.counters = counters;
  }

  void drain(InputStream stderr) throws IOException {
    byte[] chunk = new byte[MAX_LINE_BYTES];
    ByteSink line = new ByteSink();
    for (int count; (count = stderr.read(chunk)) >= 0; ) {
      counters.noteProgress();
      for (int i = 0; i < count; i++) {
        line.writeByte(chunk[i]);
        if (chunk[i] == '\n' || line.length() == MAX_LINE_BYTES) {
          accept(line);
        }
      }
    }
    accept(line);
  }

  String lastLines() {
    return String.join(" | ", lastLines);
  }

  private void accept(ByteSink line) {
    String text = new String(line.array(), 0, line.length(), UTF_8).strip();
    if (text.startsWith(COUNTER)) {
      count(text, Utf8.isWellFormed(line.array(), 0, line.length()));
    } else if (text.startsWith(STATUS)) {
      counters.setStatus(text.substring(STATUS.length()).strip());
    } else {
      System.err.write(line.array(), 0, line.length());
      keep(text);
    }
    line.clear();
  }

  /** Names that are not UTF-8 could differ in bytes that decoding has lost. */
  private void count(String text, boolean isUtf8) {
    Matcher increment = INCREMENT.matcher(text.substring(COUNTER.length()));
    BigInteger amount = isUtf8 && increment.matches() ? new BigInteger(increment.group(3)) : null;
    if (amount == null || amount.bitLength() >= Long.SIZE) {
      throw new ProgramException(
          "it printed \"%s\", but a counter needs %sGROUP,NAME,AMOUNT in UTF-8, with a whole number of 64 bits as the amount"
              .formatted(Ascii.truncate(text, KEPT_CHARACTERS, "..."), COUNTER));
    }
    counters.user(increment.group(1).strip(), increment.group(2).strip()).add(amount.longValue());
  }

  private void keep(String text) {
    // Python underlines with these, which means nothing once the lines are joined.
    if (!CharMatcher.anyOf("^~").matchesAllOf(text)) {
      lastLines.add(Ascii.truncate(text, KEPT_CHARACTERS, "..."));
    }
  }
}
