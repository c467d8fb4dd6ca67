package io.kubemapreduce.runtime.engine.result;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import java.io.IOException;

/** A sorter that takes a step's typed keys and values as they are, if they have its signature. */
public final class PairSink {
  private final String signature;
  private final ExternalSorter sorter;
  private long pairs;
  private long bytes;
  private boolean hasFailed;

  PairSink(String signature, ExternalSorter sorter) {
    this.signature = signature;
    this.sorter = sorter;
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

  /** As {@link ExternalSorter#beginRecord}. */
  ByteSink begin() {
    return sorter.beginRecord();
  }

  void end(int keyEnd, int length) throws IOException {
    pairs++;
    bytes += length;
    try {
      sorter.endRecord(keyEnd);
    } catch (IOException | RuntimeException e) {
      hasFailed = true;
      throw e;
    }
  }
}
