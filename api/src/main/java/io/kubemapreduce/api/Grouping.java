package io.kubemapreduce.api;

import java.util.Arrays;
import java.util.function.Function;

/**
 * The part of a key that a secondary sort partitions and groups by.
 *
 * @param <K> the key
 * @param <G> its leading part
 */
public record Grouping<K, G>(Codec<G> codec, Function<K, G> part) {
  /**
   * Appends the bytes that all keys of this key's group start with.
   *
   * @throws IllegalArgumentException if the key's own bytes do not start with them
   */
  public void writePrefix(K key, byte[] keyBytes, int start, int length, ByteSink out) {
    int from = out.length();
    codec.write(part.apply(key), out);
    int count = out.length() - from;
    if (count > length
        || !Arrays.equals(out.array(), from, out.length(), keyBytes, start, start + count)) {
      throw new IllegalArgumentException(
          "groupBy must give the first component or components of the key "
              + key
              + ", with the codecs that the key has for them");
    }
  }

  /** Appends the group's bytes as they would be if it were the whole key. */
  public void writeAsKey(K key, ByteSink out) {
    codec.writeLast(part.apply(key), out);
  }
}
