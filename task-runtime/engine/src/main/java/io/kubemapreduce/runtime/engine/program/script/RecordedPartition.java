package io.kubemapreduce.runtime.engine.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.RecordView;
import io.kubemapreduce.runtime.engine.sort.RunFile;
import io.kubemapreduce.runtime.engine.sort.RunWriter;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A script reducer's input on the local disk, for runs on parts of it. A key is here the fields
 * that decide the partition, since a reducer may rely on having all of the lines that share them.
 */
public final class RecordedPartition {
  /** Picks lines by the number of their key, and by their own among that key's. */
  @FunctionalInterface
  public interface Choice {
    boolean has(long key, long line);
  }

  private final LineCodec codec;
  private final int keyFields;
  private final Path all;
  private final Path some;
  private boolean isRecorded;

  public RecordedPartition(Code.Script script, Scratch scratch) {
    codec = new LineCodec(script);
    keyFields = script.partitionFields();
    all = scratch.newPath("partition");
    some = scratch.newPath("chosen");
  }

  /** Returns some records, until the next selection. The first one records the real input. */
  public RecordCursor select(RecordCursor real, Choice choice) throws IOException {
    if (!isRecorded) {
      write(
          all,
          writer -> {
            while (real.next()) {
              real.copyTo(writer);
            }
          });
      isRecorded = true;
    }
    write(some, writer -> forEach(choice, record -> record.copyTo(writer)));
    return RunFile.segment(some, 0).open();
  }

  public long countKeys() throws IOException {
    return forEach((key, line) -> line == 0, record -> {});
  }

  public long countLines(long ofKey) throws IOException {
    return forEach((key, line) -> key == ofKey, record -> {});
  }

  public byte[] key(long number) throws IOException {
    byte[] first = line(number, 0);
    return Arrays.copyOf(first, keyLength(first, first.length));
  }

  public byte[] line(long ofKey, long number) throws IOException {
    ByteSink found = new ByteSink();
    forEach(
        (key, line) -> key == ofKey && line == number,
        record -> codec.decode(record.bytes(), record.keyStart(), record.keyLength(), found));
    return Arrays.copyOf(found.array(), found.length());
  }

  /** Returns how many records were chosen. */
  private long forEach(Choice choice, Threads.Action<RecordView> action) throws IOException {
    if (!isRecorded) {
      return 0;
    }
    long chosen = 0;
    long key = -1;
    long line = 0;
    ByteSink lastKey = new ByteSink();
    try (RecordCursor records = RunFile.segment(all, 0).open()) {
      for (ByteSink text = new ByteSink(); records.next(); text.clear()) {
        codec.decode(records.bytes(), records.keyStart(), records.keyLength(), text);
        int length = keyLength(text.array(), text.length());
        if (key < 0
            || !Arrays.equals(lastKey.array(), 0, lastKey.length(), text.array(), 0, length)) {
          lastKey.clear();
          lastKey.write(text.array(), 0, length);
          key++;
          line = 0;
        }
        if (choice.has(key, line++)) {
          action.apply(records);
          chosen++;
        }
      }
    }
    return chosen;
  }

  private int keyLength(byte[] line, int length) {
    int fields = 0;
    for (int i = 0; i < length; i++) {
      if (line[i] == '\t' && ++fields == keyFields) {
        return i;
      }
    }
    return length;
  }

  private static void write(Path file, Threads.Action<RunWriter> content) throws IOException {
    try (RunWriter writer = new RunWriter(file, 1, new Counters())) {
      content.apply(writer);
      writer.endPartition();
      writer.finish();
    }
  }
}
