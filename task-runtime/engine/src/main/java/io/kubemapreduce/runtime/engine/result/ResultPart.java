package io.kubemapreduce.runtime.engine.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.output.TaskOutput;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** One task's part of a step's result, which may yet have to be fetched. */
@FunctionalInterface
public interface ResultPart {
  Segment fetch(ResultForm form) throws IOException;

  /**
   * Returns its {@link ResultForm#PAIRS}, unless it is made only now and has put them straight into
   * the sink.
   */
  default Optional<Segment> fetchOrPour(PairSink sink) throws IOException {
    return Optional.of(fetch(ResultForm.PAIRS));
  }

  /** Writes the lines as text. */
  static void copyLines(Segment lines, OutputStream out, Counters counters) throws IOException {
    try (RecordCursor records = lines.open()) {
      ResultForm.Header header = ResultForm.Header.read(records);
      while (records.next()) {
        header.requireOneLine(records);
        out.write(records.bytes(), records.keyStart(), records.keyLength());
        out.write('\n');
        counters.noteProgress();
      }
    }
  }

  /** Writes the files that it holds to the output. */
  default void copyFiles(TaskOutput output, Scratch scratch, Counters counters) throws IOException {
    try (RecordCursor records = fetch(ResultForm.FILES).open()) {
      ResultForm.Header.read(records);
      for (boolean more = records.next(); more; ) {
        byte[] name = Arrays.copyOfRange(records.bytes(), records.keyStart(), records.valueStart());
        Path file = scratch.newPath("file");
        try (OutputStream out = Files.newOutputStream(file)) {
          for (; more && records.hasKey(name, 0, name.length); more = records.next()) {
            out.write(records.bytes(), records.valueStart(), records.valueLength());
            counters.noteProgress();
          }
        }
        output.copyHeld(new String(name, UTF_8), file);
        Files.delete(file);
      }
    }
  }
}
