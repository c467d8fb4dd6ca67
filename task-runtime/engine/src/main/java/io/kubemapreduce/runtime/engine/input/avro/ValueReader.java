package io.kubemapreduce.runtime.engine.input.avro;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the values of one type. A depth counts records, arrays and maps, from 1 for the row. */
interface ValueReader {
  @Nullable Object read(BlockDecoder in, int depth) throws IOException;

  void skip(BlockDecoder in, int depth) throws IOException;

  /** Whether its values take no bytes, so that a block's size does not bound their number. */
  default boolean isZeroWidth() {
    return false;
  }
}
