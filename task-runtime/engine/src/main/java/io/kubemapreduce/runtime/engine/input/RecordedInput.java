package io.kubemapreduce.runtime.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.format.ChunkReader;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.RecordView;
import io.kubemapreduce.runtime.engine.sort.RunFile;
import io.kubemapreduce.runtime.engine.sort.RunWriter;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A script mapper's input on the local disk, for runs on parts of it. It is a run whose keys are
 * the lines and whose values are their places.
 */
public final class RecordedInput {
  /** A file's records, as numbers among all. */
  public record FileRange(String name, long start, long end) {}

  /** A line as the script gets it, and where its record is. */
  @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
  public record Line(byte[] bytes, String place) {}

  private final Path path;
  private final List<FileRange> files = new ArrayList<>();
  private boolean isRecorded;
  private long count;
  private @Nullable String readFailure;

  public RecordedInput(Path path) {
    this.path = path;
  }

  /** Returns nothing until a selection has been read. */
  public List<FileRange> files() {
    return List.copyOf(files);
  }

  /** Says why the input could not be read to its end, if so. The records before that are there. */
  public Optional<String> readFailure() {
    return Optional.ofNullable(readFailure);
  }

  public Line line(long number) throws IOException {
    try (RecordCursor records = RunFile.segment(path, 0).open()) {
      for (long i = 0; i <= number; i++) {
        records.next();
      }
      FileRange file = files.stream().filter(each -> number < each.end()).findFirst().orElseThrow();
      return new Line(
          Arrays.copyOfRange(records.bytes(), records.keyStart(), records.valueStart()),
          placeOf(records) + " of " + file.name());
    }
  }

  /** Returns some records, of all files or of one. The first selection records the real input. */
  public Selection select(MapInput real, LongPredicate chosen, @Nullable FileRange onlyFile) {
    return new Selection(real, chosen, onlyFile);
  }

  private void record(MapInput real) throws IOException {
    try (RunWriter writer = new RunWriter(path, 1, new Counters())) {
      try {
        while (real.nextFile()) {
          recordFile(real, writer);
        }
      } catch (FatalException | ProgramException e) {
        readFailure = Causes.describe(e);
      }
      writer.endPartition();
      writer.finish();
    }
    isRecorded = true;
  }

  private void recordFile(MapInput real, RunWriter writer) throws IOException {
    String name = real.file().orElseThrow();
    long start = count;
    try {
      for (ByteSink entry = new ByteSink(); real.nextInFile(); entry.clear(), count++) {
        real.record().writeLine(entry);
        int lineLength = entry.length();
        entry.write(real.record().place().getBytes(UTF_8));
        writer.add(entry.array(), 0, lineLength, entry.length() - lineLength);
      }
    } finally {
      files.add(new FileRange(name, start, count));
    }
  }

  private static String placeOf(RecordView entry) {
    return new String(entry.bytes(), entry.valueStart(), entry.valueLength(), UTF_8);
  }

  /** Has only what a script needs of an input. */
  public final class Selection implements MapInput {
    private final MapInput real;
    private final LongPredicate chosen;
    private final @Nullable FileRange onlyFile;
    private Iterator<FileRange> remaining = Collections.emptyIterator();
    private @Nullable FileRange current;
    private @Nullable RecordCursor records;
    private long position;

    private Selection(MapInput real, LongPredicate chosen, @Nullable FileRange onlyFile) {
      this.real = real;
      this.chosen = chosen;
      this.onlyFile = onlyFile;
    }

    /** Returns the file that is being read, or null after the last. */
    public @Nullable FileRange current() {
      return current;
    }

    @Override
    public void readAs(InputFormat format) throws IOException {
      real.readAs(format);
      if (!isRecorded) {
        RecordedInput.this.record(real);
      }
      remaining = (onlyFile == null ? files : List.of(onlyFile)).iterator();
      records = RunFile.segment(path, 0).open();
    }

    @Override
    public RecordCursor readPairs(String signature) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void sortPairs(String signature, ExternalSorter sorter) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean nextFile() {
      current = remaining.hasNext() ? remaining.next() : null;
      return current != null;
    }

    @Override
    public boolean nextInFile() throws IOException {
      while (current != null && position < current.end()) {
        requireNonNull(records).next();
        long number = position++;
        if (number >= current.start() && chosen.test(number)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public ChunkReader record() {
      return new LineReader(requireNonNull(records));
    }

    @Override
    public Optional<String> file() {
      return Optional.ofNullable(current).map(FileRange::name);
    }

    @Override
    public Optional<String> place() {
      return file().map(name -> record().place() + " of " + name);
    }

    @Override
    public void close() throws IOException {
      if (records != null) {
        records.close();
      }
    }
  }

  private record LineReader(RecordCursor records) implements ChunkReader {
    @Override
    public boolean next() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Object key() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Object value() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void writeLine(ByteSink out) {
      out.write(records.bytes(), records.keyStart(), records.keyLength());
    }

    @Override
    public String place() {
      return placeOf(records);
    }
  }
}
