package io.kubemapreduce.runtime.engine.program.java;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Codec;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * One key's values on one side of a join, which a reducer may go through any number of times.
 *
 * <p>Each is stored as its input's number, its length and its bytes. Whenever they fill a page,
 * that moves to a file of its own, so memory does not grow with the key.
 */
final class JoinSide<V> {
  private static final int PAGE_BYTES = 1 << 20;
  private static final int HEADER_BYTES = 1 + Integer.BYTES;

  private final List<Codec<V>> codecs;
  private final SortSpace space;
  private final UserCode code;
  private final ByteSink lastPage = new ByteSink();
  private final List<Path> fullPages = new ArrayList<>();

  /** Counts the keys, to tell an iterator that has outlived its own. */
  private long generation;

  /** Takes the codec of each of the step's inputs. */
  JoinSide(List<Codec<V>> codecs, SortSpace space, UserCode code) {
    this.codecs = codecs;
    this.space = space;
    this.code = code;
  }

  void add(RecordCursor record) {
    if (lastPage.length() >= PAGE_BYTES) {
      fullPages.add(
          code.inEngine(
              () ->
                  Files.write(
                      space.scratch().newPath("side"),
                      Arrays.copyOf(lastPage.array(), lastPage.length()))));
      lastPage.clear();
    }
    lastPage.writeByte(record.input());
    lastPage.writeInt(record.valueLength());
    lastPage.write(record.bytes(), record.valueStart(), record.valueLength());
  }

  Iterable<V> values() {
    long own = generation;
    return () -> new Values(own);
  }

  void clear() {
    generation++;
    lastPage.clear();
    for (Path page : fullPages) {
      code.inEngine(() -> Files.deleteIfExists(page));
    }
    fullPages.clear();
  }

  private final class Values implements Iterator<V> {
    private final long ownGeneration;
    private final ByteSource source = new ByteSource();
    private byte[] page = lastPage.array();
    private int pagesRead;
    private int position;
    private int end;

    Values(long ownGeneration) {
      this.ownGeneration = ownGeneration;
    }

    @Override
    public boolean hasNext() {
      if (generation != ownGeneration) {
        throw new IllegalStateException("a key's values are gone once reduce has returned");
      }
      if (position == end && pagesRead <= fullPages.size()) {
        turnPage();
      }
      return position < end;
    }

    @Override
    public V next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      source.reset(page, position, HEADER_BYTES);
      Codec<V> codec = codecs.get(source.readByte());
      int length = source.readInt();
      position += HEADER_BYTES + length;
      return codec.readLast(source.reset(page, position - length, length));
    }

    private void turnPage() {
      int number = pagesRead++;
      position = 0;
      if (number < fullPages.size()) {
        page = code.inEngine(() -> Files.readAllBytes(fullPages.get(number)));
        end = page.length;
        space.counters().noteProgress();
      } else {
        page = lastPage.array();
        end = lastPage.length();
      }
    }
  }
}
