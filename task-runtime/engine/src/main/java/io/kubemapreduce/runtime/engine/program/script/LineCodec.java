package io.kubemapreduce.runtime.engine.program.script;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.KeyPartitioner;
import io.kubemapreduce.runtime.model.plan.Code;

/**
 * Stores a script's line as a sort key, so that byte order is the order by any {@link SortPrefix},
 * then by key and then by value.
 *
 * <p>The tab after each of the key's fields becomes 0, and the bytes 0 to 8 in those fields each go
 * up by one, into the room that the tab left. So a field sorts before any longer one, and the line
 * can be restored exactly.
 */
final class LineCodec implements KeyPartitioner, KeyGrouper {
  private static final byte TAB = '\t';

  private final int keyFields;
  private final int partitionFields;
  private final SortPrefix prefix;

  LineCodec(Code.Script script) {
    keyFields = script.keyFields();
    partitionFields = script.partitionFields();
    prefix = new SortPrefix(script.sort());
  }

  /** Appends a line's stored form, and returns the index at which its key ends there. */
  int encode(byte[] line, int start, int length, ByteSink out) {
    if (!prefix.isEmpty()) {
      prefix.write(Text.copyOf(line, start, length), out);
    }
    int lineStart = out.length();
    out.write(line, start, length);
    return lineStart + encodeKey(line, start, length, out.array(), lineStart);
  }

  /** Turns a line into its stored form without a copy, unless that form is longer. */
  boolean tryEncodeInPlace(byte[] line, int start, int length) {
    if (prefix.isEmpty()) {
      encodeKey(line, start, length, line, start);
    }
    return prefix.isEmpty();
  }

  /** Appends the line that a stored form stands for, and returns the length of its key. */
  int decode(byte[] stored, int start, int length, ByteSink out) {
    int from = prefix.skip(stored, start, prefix.steps());
    int lineStart = out.length();
    out.write(stored, from, start + length - from);
    byte[] bytes = out.array();
    int fields = 0;
    int end = start + length;
    for (int i = Bytes.indexOfAtMost(stored, from, end, TAB);
        i >= 0;
        i = Bytes.indexOfAtMost(stored, i + 1, end, TAB)) {
      bytes[lineStart + i - from] = restore(stored[i]);
      if (stored[i] == 0 && ++fields == keyFields) {
        return i - from;
      }
    }
    return out.length() - lineStart;
  }

  /** Returns how many bytes of a stored form come before the end of its key. */
  int keyLength(byte[] stored, int start, int length) {
    return lengthThrough(keyFields, stored, start, length);
  }

  /** Does as {@link KeyPartitioner#HASH} would with the partition's fields. */
  @Override
  public int partition(byte[] bytes, int start, int length, int partitions) {
    int hash = 1;
    int fields = 0;
    for (int i = prefix.skip(bytes, start, prefix.steps()); i < start + length; i++) {
      if (bytes[i] == 0 && ++fields == partitionFields) {
        break;
      }
      hash = 31 * hash + restore(bytes[i]);
    }
    return (hash & Integer.MAX_VALUE) % partitions;
  }

  /**
   * A sort that starts with a later field scatters a group's lines, so then no range can hold them.
   */
  @Override
  public int groupLength(byte[] bytes, int start, int length) {
    int steps = prefix.stepsWithin(partitionFields);
    return steps > 0 && steps < prefix.steps()
        ? prefix.skip(bytes, start, steps) - start
        : lengthThrough(partitionFields, bytes, start, length);
  }

  /** Changes the key in a copy of a line, and returns the key's length. */
  private int encodeKey(byte[] line, int start, int length, byte[] copy, int copyStart) {
    int fields = 0;
    int end = start + length;
    // The source is searched, since bytes that were just stored are slow to load.
    for (int i = Bytes.indexOfAtMost(line, start, end, TAB);
        i >= 0;
        i = Bytes.indexOfAtMost(line, i + 1, end, TAB)) {
      byte low = line[i];
      copy[copyStart + i - start] = low == TAB ? 0 : (byte) (low + 1);
      if (low == TAB && ++fields == keyFields) {
        return i - start;
      }
    }
    return length;
  }

  private int lengthThrough(int count, byte[] stored, int start, int length) {
    int fields = 0;
    for (int i = prefix.skip(stored, start, prefix.steps()); i < start + length; i++) {
      if (stored[i] == 0 && ++fields == count) {
        return i - start;
      }
    }
    return length;
  }

  private static byte restore(byte encoded) {
    if (encoded == 0) {
      return TAB;
    }
    return encoded > 0 && encoded <= TAB ? (byte) (encoded - 1) : encoded;
  }
}
