package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.sort.KeyOrder;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A user's program, ready to run attempts. Several threads may use one at once. When the program
 * itself fails, these methods throw {@link
 * io.kubemapreduce.runtime.model.failure.ProgramException}.
 */
public interface Program {
  /** Maps a split into sorted partitions. */
  Run map(AttemptContext context, SplitReader input) throws IOException;

  /** Maps a split straight into the output. */
  void mapOnly(AttemptContext context, SplitReader input) throws IOException;

  /** Reduces a partition's records, which come in order. */
  void reduce(AttemptContext context, RecordCursor records) throws IOException;

  /** Returns the order of the keys for one attempt, unless it is that of their bytes. */
  default @Nullable KeyOrder newKeyOrder() {
    return null;
  }
}
