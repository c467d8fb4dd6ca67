package io.kubemapreduce.runtime.engine.result;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.runtime.engine.sort.Bytes;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.RecordSink;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A part of a step's result is a run file that is not sorted, with a partition for each form. Each
 * partition starts with a {@link Header}, so that a reader fetches only the form that it wants.
 */
public enum ResultForm {
  /** A Java step's keys and values, as their codecs write them. */
  PAIRS(0),
  /**
   * A record's key is a line, without its line feed. That of a Java step may hold others, which a
   * reader refuses.
   */
  LINES(1),
  /**
   * A record's key is the name of one of the output's files, and its value the next of that file's
   * bytes.
   */
  FILES(2);

  /**
   * What a part says of itself.
   *
   * @param signature that of its keys' and values' codecs, if it has {@link #PAIRS}
   */
  record Header(String step, String part, @Nullable String signature, boolean hasLines) {
    private static final int MAX_QUOTED_BYTES = 100;

    /** Takes a partition that has just been opened. */
    static Header read(RecordCursor records) throws IOException {
      checkState(records.next(), "a result has no header");
      return Json.read(
          Arrays.copyOfRange(records.bytes(), records.keyStart(), records.valueStart()),
          Header.class);
    }

    void writeTo(RecordSink partition) throws IOException {
      byte[] json = Json.write(this);
      partition.add(json, 0, json.length, 0);
    }

    /** Refuses the line that a partition is at if it would pass for several. */
    void requireOneLine(RecordCursor lines) {
      if (Bytes.indexOf(lines.bytes(), lines.keyStart(), lines.valueStart(), (byte) '\n') >= 0) {
        String line =
            new String(
                lines.bytes(),
                lines.keyStart(),
                Math.min(MAX_QUOTED_BYTES, lines.keyLength()),
                UTF_8);
        throw new FatalException(
            "It reads lines, but a record of the step %s has a line break in it: \"%s\". Replace that, or pass the records to Java with codecs."
                .formatted(step, line.replace("\n", "\\n")));
      }
    }

    /** Says what a reader would get. */
    String content() {
      return requireNonNullElse(signature, "lines");
    }
  }

  private final int partition;

  ResultForm(int partition) {
    this.partition = partition;
  }

  public int partition() {
    return partition;
  }
}
