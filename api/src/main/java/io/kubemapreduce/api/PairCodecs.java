package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

/**
 * The codecs of the keys and values that pass from one step to another. A job has no need of this.
 */
public record PairCodecs<K, V>(Codec<K> keys, Codec<V> values) {
  public PairCodecs {
    requireNonNull(keys);
    requireNonNull(values);
  }

  /** Returns what the two steps must agree on, in words for a message. */
  public String signature() {
    return "keys of " + keys.signature() + " and values of " + values.signature();
  }
}
