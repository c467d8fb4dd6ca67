package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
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
  /** Maps an input into sorted partitions. */
  Run map(AttemptContext context, MapInput input) throws IOException;

  /** Maps an input straight into the step's result. */
  void mapOnly(AttemptContext context, MapInput input) throws IOException;

  /** Reduces a partition's records, which come in order. */
  void reduce(AttemptContext context, RecordCursor records) throws IOException;

  /** Returns the order of the keys for one attempt, unless it is that of their bytes. */
  default @Nullable KeyOrder newKeyOrder() {
    return null;
  }

  /**
   * Tells where a key ends in what is sorted, which is as far as one input's records mix with
   * another's.
   */
  default KeyGrouper keys() {
    return KeyGrouper.WHOLE_KEY;
  }
}
