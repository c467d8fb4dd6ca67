package io.kubemapreduce.runtime.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.attempt.UserClasses;
import io.kubemapreduce.runtime.engine.fields.JsonValues;
import io.kubemapreduce.runtime.engine.input.format.ChunkReader;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import io.kubemapreduce.runtime.model.file.BadRecordException;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.DamagedFileException;
import io.kubemapreduce.runtime.model.file.Location;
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
  private final SkipLog skipped;
  private @Nullable Readers readers;
  private Readers.@Nullable Open<ChunkReader> open;
  private @Nullable ChunkReader reader;
  private @Nullable Location file;

  public SplitReader(
      Split split, InputOpener opener, Counters counters, UserClasses classes, SkipLog skipped) {
    chunks = split.chunks().iterator();
    firstHeader = split.firstHeader();
    this.opener = opener;
    this.counters = counters;
    this.classes = classes;
    this.skipped = skipped;
  }

  @Override
  public void readAs(InputFormat format) {
    readers = new Readers(format, opener);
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
  public boolean nextFile() throws IOException {
    close();
    while (reader == null && chunks.hasNext()) {
      Chunk chunk = chunks.next();
      file = chunk.file().location();
      if (skipped.limits().files() == 0 || isSound(chunk)) {
        open = open(chunk).orElse(null);
        reader = open == null ? null : open.reader();
      }
    }
    return reader != null;
  }

  @Override
  public boolean nextInFile() throws IOException {
    while (reader != null) {
      try {
        if (reader.next()) {
          counters.add(EngineCounter.MAP_INPUT_RECORDS, 1);
          return true;
        }
        close();
      } catch (BadRecordException bad) {
        skipped.add(bad);
      }
    }
    return false;
  }

  @Override
  public ChunkReader record() {
    return requireNonNull(reader);
  }

  @Override
  public void skip(String fault) throws IOException {
    ByteSink line = new ByteSink();
    try {
      record().writeLine(line);
    } catch (JsonValues.MalformedException e) {
      line.clear(); // Its file and place still say which it is.
    }
    skipped.add(
        new BadRecordException(
            requireNonNull(file),
            record().place(),
            fault,
            new String(line.array(), 0, line.length(), UTF_8)));
  }

  @Override
  public Optional<String> file() {
    return Optional.ofNullable(file).map(Location::toString);
  }

  @Override
  public Optional<String> place() {
    return Optional.ofNullable(reader).map(at -> at.place() + " of " + file);
  }

  @Override
  public void close() throws IOException {
    reader = null;
    if (open != null) {
      open.close();
      open = null;
    }
  }

  private Optional<Readers.Open<ChunkReader>> open(Chunk chunk) throws IOException {
    return requireNonNull(readers).open(chunk, firstHeader, classes);
  }

  /**
   * Reads a file through before the program gets any of it, since a damaged one must add no
   * records.
   */
  private boolean isSound(Chunk chunk) throws IOException {
    try (Readers.Open<ChunkReader> trial = open(chunk).orElse(null)) {
      if (trial != null && !trial.isPlainText()) {
        exhaust(trial.reader());
      }
      return true;
    } catch (DamagedFileException | ProgramException damage) {
      // The other chunks meet only damage at the file's start, which the first meets too.
      if (chunk.startBytes() == 0) {
        skipped.add(chunk.file().location(), damage);
      }
      return false;
    }
  }

  private void exhaust(ChunkReader records) throws IOException {
    for (boolean more = true; more; counters.noteProgress()) {
      try {
        more = records.next();
      } catch (BadRecordException bad) {
        more = true; // It is counted when the file is read for the program.
      }
    }
  }

  private static FatalException hasNoPairs() {
    return new FatalException(
        "The job's class reads an earlier step with Input.fromStep, but this input has paths. Put a step before it that reads them.");
  }
}
