package io.kubemapreduce.runtime.engine.input;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.RecordReader;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.attempt.UserClasses;
import io.kubemapreduce.runtime.engine.input.csv.CsvReader;
import io.kubemapreduce.runtime.engine.input.format.ChunkBytes;
import io.kubemapreduce.runtime.engine.input.format.ChunkReader;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.format.KeyValueReader;
import io.kubemapreduce.runtime.engine.input.format.TextReader;
import io.kubemapreduce.runtime.engine.input.format.UserReader;
import io.kubemapreduce.runtime.engine.input.format.WholeFileReader;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.Split;
import java.io.IOException;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves over the records of a split, one chunk after another. */
public final class SplitReader implements MapInput {
  private final Iterator<Chunk> chunks;
  private final @Nullable CsvHeader firstHeader;
  private final InputOpener opener;
  private final Counters counters;
  private final UserClasses classes;
  private final long sampleBytes;
  private @Nullable InputFormat format;
  private @Nullable ChunkBytes bytes;
  private @Nullable ChunkReader reader;
  private String file = "";

  /** Takes how much of the start of each file to read. */
  public SplitReader(
      Split split, InputOpener opener, Counters counters, UserClasses classes, long sampleBytes) {
    chunks = split.chunks().iterator();
    firstHeader = split.firstHeader();
    this.opener = opener;
    this.counters = counters;
    this.classes = classes;
    this.sampleBytes = sampleBytes;
  }

  @Override
  public void readAs(InputFormat chosen) {
    format = chosen;
  }

  @Override
  public RecordCursor readPairs(String signature) {
    throw hasNoPairs();
  }

  @Override
  public void sortPairs(String signature, ExternalSorter sorter) {
    throw hasNoPairs();
  }

  @Override
  public boolean next() throws IOException {
    while (!nextInFile()) {
      if (!nextFile()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean nextFile() throws IOException {
    close();
    InputFormat chosen = requireNonNull(format);
    while (reader == null && chunks.hasNext()) {
      Chunk chunk = chunks.next();
      file = chunk.file().location().toString();
      bytes = ChunkBytes.open(chunk, opener, chosen, sampleBytes).orElse(null);
      reader = bytes == null ? null : newReader(bytes, chosen);
    }
    return reader != null;
  }

  @Override
  public boolean nextInFile() throws IOException {
    if (reader == null || !reader.next()) {
      close();
      return false;
    }
    counters.add(EngineCounter.MAP_INPUT_RECORDS, 1);
    return true;
  }

  @Override
  public ChunkReader record() {
    return requireNonNull(reader);
  }

  @Override
  public Optional<String> file() {
    return file.isEmpty() ? Optional.empty() : Optional.of(file);
  }

  @Override
  public Optional<String> place() {
    return Optional.ofNullable(reader).map(open -> open.place() + " of " + file);
  }

  @Override
  public void close() throws IOException {
    reader = null;
    if (bytes != null) {
      bytes.close();
      bytes = null;
    }
  }

  private ChunkReader newReader(ChunkBytes bytes, InputFormat format) throws IOException {
    return switch (format.name()) {
      case InputFormat.TEXT -> new TextReader(bytes, format);
      case InputFormat.KEY_VALUE ->
          new KeyValueReader(new TextReader(bytes, format), format.separator().orElse((byte) '\t'));
      case InputFormat.CSV -> new CsvReader(bytes, format, firstHeader);
      case InputFormat.WHOLE_FILE -> new WholeFileReader(bytes, format);
      default ->
          new UserReader(
              bytes, classes.create(format.name(), RecordReader.class, "spec.input.format"));
    };
  }

  private static FatalException hasNoPairs() {
    return new FatalException(
        "The job's class reads an earlier step with Input.fromStep, but this input has paths. Put a step before it that reads them.");
  }
}
