package io.kubemapreduce.runtime.engine.sort;

import java.io.IOException;

/** Takes records. */
@FunctionalInterface
public interface RecordSink {
  /** Takes a copy of the key at {@code start} and of the value that follows it. */
  void add(byte[] bytes, int start, int keyLength, int valueLength) throws IOException;
}
