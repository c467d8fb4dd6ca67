package io.kubemapreduce.runtime.engine.result;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.PairCodecs;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.RecordBatch;
import java.io.IOException;

/** A sorter that takes a step's typed keys and values as they are, if they have its signature. */
public final class PairSink {
  private final String signature;
  private final RecordBatch batch;
  private long pairs;
  private long bytes;
  private boolean hasFailed;

  PairSink(String signature, ExternalSorter sorter) {
    this.signature = signature;
    batch = sorter.batch();
  }

  public long bytes() {
    return bytes;
  }

  /**
   * Whether the sorter threw, or its step's combiner or partitioner, and not the step that was
   * writing.
   */
  public boolean hasFailed() {
    return hasFailed;
  }

  boolean takes(String other) {
    return signature.equals(other);
  }

  long pairs() {
    return pairs;
  }

  /** Appends a key and its value, and returns the index at which the key ends. */
  static <K, V> int encode(PairCodecs<K, V> codecs, K key, V value, ByteSink out) {
    codecs.keys().writeLast(key, out);
    int keyEnd = out.length();
    codecs.values().writeLast(value, out);
    return keyEnd;
  }

  <K, V> void add(PairCodecs<K, V> codecs, K key, V value) throws IOException {
    RecordBatch into = batch;
    ByteSink out = into.begin();
    int start = out.length();
    int keyEnd = encode(codecs, key, value, out);
    pairs++;
    bytes += out.length() - start;
    try {
      into.end(keyEnd);
    } catch (IOException | RuntimeException e) {
      hasFailed = true;
      throw e;
    }
  }
}
