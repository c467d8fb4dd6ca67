package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

import com.google.common.io.ByteStreams;
import io.kubemapreduce.runtime.engine.input.source.FileRanges;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A window that moves over a column chunk. Each request is read to its end at once, so a reader has
 * one connection at most, however many columns it reads and however slow its mapper is.
 */
final class ColumnBytes {
  /** Fetched past a large page, where it spares the next page's header a request of its own. */
  private static final int READ_AHEAD_BYTES = 4 << 10;

  private final FileRanges file;
  private final int windowBytes;
  private final MemoryBudget memory;
  private PageBytes window = new PageBytes(new byte[0], 0, 0);
  private long fetchedEndBytes;
  private long endBytes;

  ColumnBytes(FileRanges file, int windowBytes, MemoryBudget memory) {
    this.file = file;
    this.windowBytes = windowBytes;
    this.memory = memory;
  }

  /** Moves to the column's chunk in another row group, and keeps the array for it. */
  void moveTo(long startBytes, long length) {
    window = window.slice(0);
    fetchedEndBytes = startBytes;
    endBytes = startBytes + length;
  }

  /** Fills the first window of each column, with one request for small ones that are adjacent. */
  static void fetchFirst(List<ColumnBytes> unordered) throws IOException {
    List<ColumnBytes> columns = new ArrayList<>(unordered);
    columns.sort(Comparator.comparingLong(column -> column.fetchedEndBytes));
    int next = 0;
    while (next < columns.size()) {
      int first = next;
      long start = columns.get(first).fetchedEndBytes;
      long end = start;
      while (next < columns.size() && columns.get(next).fetchedEndBytes == end) {
        end += columns.get(next++).fetchBytes(0);
      }
      try (InputStream in = columns.get(first).file.open(start, end)) {
        for (ColumnBytes column : columns.subList(first, next)) {
          column.append(in, column.fetchBytes(0));
        }
      }
    }
  }

  long remaining() {
    return window.remaining() + endBytes - fetchedEndBytes;
  }

  /** Returns the window, with at least so many bytes. What it held before may be overwritten. */
  PageBytes atLeast(long count) throws IOException {
    require(count >= 0 && count <= remaining(), "a page goes past the end of its column");
    if (count > window.remaining()) {
      long more = fetchBytes(count - window.remaining());
      try (InputStream in = file.open(fetchedEndBytes, fetchedEndBytes + more)) {
        append(in, more);
      }
    }
    return window;
  }

  private long fetchBytes(long missing) {
    return Math.min(endBytes - fetchedEndBytes, Math.max(windowBytes, missing + READ_AHEAD_BYTES));
  }

  private void append(InputStream in, long count) throws IOException {
    byte[] kept =
        Arrays.copyOfRange(
            window.array(), window.position(), window.position() + window.remaining());
    if (kept.length + count > window.array().length) {
      memory.release(window.array().length);
      window = new PageBytes(kept, 0, 0); // Frees the old array before the new one is taken.
      window = new PageBytes(memory.allocateRoomy(kept.length + count), 0, 0);
    }
    System.arraycopy(kept, 0, window.array(), 0, kept.length);
    ByteStreams.readFully(in, window.array(), kept.length, (int) count);
    window = new PageBytes(window.array(), 0, kept.length + (int) count);
    fetchedEndBytes += count;
  }
}
