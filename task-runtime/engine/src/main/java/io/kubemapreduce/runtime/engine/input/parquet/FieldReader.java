package io.kubemapreduce.runtime.engine.input.parquet;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Assembles the values of one field from its columns. */
@FunctionalInterface
interface FieldReader {
  /** Takes the repetition level that the value must start with in each column: 0 in a new row. */
  @Nullable Object read(int repetition) throws IOException;
}
