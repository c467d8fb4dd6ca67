package io.kubemapreduce.runtime.engine.input.avro;

import io.kubemapreduce.api.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The readers of types that hold others. */
final class Containers {
  private Containers() {}

  /** A record's field. */
  record Member(String name, ValueReader reader, boolean isWanted) {}

  /** Gets its members after it is made, because they may refer to it. */
  static final class RecordReader implements ValueReader {
    private List<String> header = List.of();
    private Member[] toRead = {};
    private ValueReader[] toSkip = {};
    private boolean isZeroWidth;

    void define(List<Member> members) {
      header = members.stream().filter(Member::isWanted).map(Member::name).toList();
      toRead =
          members.stream()
              .filter(member -> member.isWanted() || !member.reader().isZeroWidth())
              .toArray(Member[]::new);
      toSkip =
          members.stream()
              .map(Member::reader)
              .filter(reader -> !reader.isZeroWidth())
              .toArray(ValueReader[]::new);
      isZeroWidth = toSkip.length == 0;
    }

    @Override
    public Row read(BlockDecoder in, int depth) throws IOException {
      in.reserve(header.size(), depth);
      @Nullable Object[] values = new Object[header.size()];
      int count = 0;
      for (Member member : toRead) {
        if (member.isWanted()) {
          values[count++] = member.reader().read(in, depth + 1);
        } else {
          member.reader().skip(in, depth + 1);
        }
      }
      return new Row(header, Arrays.asList(values));
    }

    @Override
    public void skip(BlockDecoder in, int depth) throws IOException {
      BlockDecoder.checkSkipDepth(depth);
      for (ValueReader reader : toSkip) {
        reader.skip(in, depth + 1);
      }
    }

    @Override
    public boolean isZeroWidth() {
      return isZeroWidth;
    }
  }

  record UnionReader(List<ValueReader> branches) implements ValueReader {
    @Override
    public @Nullable Object read(BlockDecoder in, int depth) throws IOException {
      return branches.get(in.readIndex(branches.size())).read(in, depth);
    }

    @Override
    public void skip(BlockDecoder in, int depth) throws IOException {
      branches.get(in.readIndex(branches.size())).skip(in, depth);
    }
  }

  record ArrayReader(ValueReader item) implements ValueReader {
    @Override
    public List<@Nullable Object> read(BlockDecoder in, int depth) throws IOException {
      List<@Nullable Object> items = new ArrayList<>();
      long count;
      do {
        count = reserveItems(in, depth, item.isZeroWidth());
        for (long i = 0; i < count; i++) {
          items.add(item.read(in, depth + 1));
        }
      } while (count > 0);
      return items;
    }

    @Override
    public void skip(BlockDecoder in, int depth) throws IOException {
      for (long count = skipSized(in, depth); count > 0; count = skipSized(in, depth)) {
        for (int left = item.isZeroWidth() ? 0 : in.fitting(count); left > 0; left--) {
          item.skip(in, depth + 1);
        }
      }
    }
  }

  record MapReader(ValueReader value) implements ValueReader {
    @Override
    public Map<Object, @Nullable Object> read(BlockDecoder in, int depth) throws IOException {
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      long count;
      do {
        count = reserveItems(in, depth, false);
        in.reserve(count, depth); // The keys.
        for (long i = 0; i < count; i++) {
          entries.put(in.readText(), value.read(in, depth + 1));
        }
      } while (count > 0);
      return entries;
    }

    @Override
    public void skip(BlockDecoder in, int depth) throws IOException {
      for (long count = skipSized(in, depth); count > 0; count = skipSized(in, depth)) {
        for (int left = in.fitting(count); left > 0; left--) {
          in.skip(in.readLength());
          value.skip(in, depth + 1);
        }
      }
    }
  }

  /**
   * Returns the count of the next run of items, which is 0 at their end. A negative count says that
   * the run's size in bytes follows.
   */
  private static long reserveItems(BlockDecoder in, int depth, boolean isZeroWidth)
      throws IOException {
    long count = in.readLong();
    if (count < 0) {
      in.readLength();
      count = -count;
    }
    in.reserve(isZeroWidth && count >= 0 ? count : in.fitting(count), depth);
    return count;
  }

  /** Jumps over the runs of items that give their size, and returns the count of the next run. */
  private static long skipSized(BlockDecoder in, int depth) throws IOException {
    BlockDecoder.checkSkipDepth(depth);
    long count = in.readLong();
    while (count < 0) {
      in.skip(in.readLength());
      count = in.readLong();
    }
    return count;
  }
}
