package io.kubemapreduce.runtime.input;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.Tally;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves over the records of a split, one chunk after another. */
public final class SplitReader implements Closeable {
  private final Iterator<Chunk> chunks;
  private final InputOpener opener;
  private final Counters counters;
  private @Nullable ChunkReader reader;
  private String file = "";

  public SplitReader(Split split, InputOpener opener, Counters counters) {
    chunks = split.chunks().iterator();
    this.opener = opener;
    this.counters = counters;
  }

  /** Moves to the next record, at first to the first. Returns false at the end. */
  public boolean next() throws IOException {
    while (reader == null || !reader.next()) {
      close();
      if (!chunks.hasNext()) {
        return false;
      }
      Chunk chunk = chunks.next();
      file = chunk.file().location().toString();
      reader = new TextReader(chunk, opener);
    }
    counters.add(Tally.MAP_INPUT_RECORDS, 1);
    return true;
  }

  /** Returns the reader that is at the current record. */
  public ChunkReader record() {
    return requireNonNull(reader);
  }

  /** Returns the file of the current record, or of the last one once the split has ended. */
  public Optional<String> file() {
    return file.isEmpty() ? Optional.empty() : Optional.of(file);
  }

  /** Says where the current record is, if there is one. */
  public Optional<String> place() {
    return Optional.ofNullable(reader).map(open -> open.place() + " of " + file);
  }

  @Override
  public void close() throws IOException {
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }
}
